//! Outside English: what each of a pass's hypotheses would mean if it were typed. Claude is never asked.

use std::sync::Arc;

use futures_util::future::join_all;

use super::{Language, Request, Understander, Understanding};
use crate::{
    decide::{Evidence, Read, Transcript},
    error::{Error, Result},
    language::{HomeSentences, Mending, Sentences},
    plan::Rejection,
    turn::UnderstoodBy,
};

impl Language {
    /// `json` is its file in `home-assistant-intents`. This blocks.
    pub(crate) fn sentences(&self, json: &[u8]) -> Result<Sentences> {
        Sentences::new(json, self.pack(), &self.negations()).map_err(|cause| {
            Error::new(format!("cannot read the sentences for \"{}\": {cause}", self.1), "report this as a bug")
        })
    }
}

impl Understander {
    pub(crate) fn listen_for(&self, sentences: Sentences) {
        let _ = self.spoken.set(Arc::new(sentences));
    }

    /// `None` in English, and in a language whose sentences are not here.
    pub(crate) fn sentences(&self) -> Option<HomeSentences> {
        Some(self.spoken.get()?.in_home(&self.hass.home()))
    }

    /// Whether the text is one of them, or sounds just like one.
    pub(crate) fn is_whole_sentence(&self, text: &str) -> bool {
        self.sentences().is_some_and(|sentences| sentences.near(text).first().is_some_and(|own| own.distance == 0.0))
    }

    /// Adds a pass to `evidence`.
    pub(crate) async fn weigh(
        &self,
        transcript: Transcript,
        sentences: &HomeSentences,
        request: Request<'_>,
        evidence: &mut Evidence,
    ) {
        let mut mendings = sentences.near(transcript.text());
        tracing::debug!("it sounds like {mendings:?}");
        mendings.retain(|own| transcript.score_of(own).is_some());
        let read_mending = async |own: &Mending| match own.is_decoy {
            true => unread(),
            false => self.read_heard(Request { text: &own.text, ..request }).await,
        };
        let greedy = self.read_heard(Request { text: transcript.text(), ..request });
        let (greedy, others) = tokio::join!(greedy, join_all(mendings.iter().map(read_mending)));
        evidence.add_read(transcript, greedy, mendings.into_iter().zip(others).collect(), &self.hass.home());
    }

    async fn read_heard(&self, request: Request<'_>) -> Read {
        if request.text.is_empty() {
            return unread();
        }
        let local = self.locally(request).await;
        let is_denied = self.translator.language.is_negated(request.text, &[])
            && matches!(local.understanding.reading.meaning, Err(Rejection::NotUnderstood));
        Read { reading: local.understanding.reading, has_free_words: local.has_free_words, is_denied }
    }
}

fn unread() -> Read {
    let reading = Understanding::of(UnderstoodBy::Rules, Err(Rejection::NotUnderstood)).reading;
    Read { reading, has_free_words: false, is_denied: false }
}
