//! Keeps the phrase book of a language other than English: the one that is built in, or else Claude's, which is asked
//! for once and then stored. Until there is one, replies are chimes.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use tokio::sync::OnceCell;

use super::Language;
use crate::{
    claude::{Account, Claude},
    phrase::Phrase,
    reply::{self, Wording},
    store::Store,
};

pub(super) struct Translator {
    pub(super) language: Language,
    store: Store,
    wording: OnceCell<Wording>,
    was_asked: AtomicBool,
}

impl Translator {
    pub(super) fn new(language: Language, store: Store) -> Self {
        let built_in = language.pack().map(|pack| Wording::translated(pack.phrases.clone()));
        let wording = OnceCell::new_with(built_in.or_else(|| language.is_english().then(Wording::default)));
        Self { language, store, wording, was_asked: AtomicBool::new(false) }
    }

    pub(super) async fn wording(&self) -> Wording {
        let stored = async || {
            let book = self.store.phrases(self.language.0.clone()).await.map_err(drop)?;
            reply::from_stored(&book).map(Wording::translated).ok_or(())
        };
        self.wording.get_or_try_init(stored).await.cloned().unwrap_or(Wording::Missing)
    }

    /// For a turn that has no other need of Claude. Only the first is held up for it.
    pub(super) async fn learn_once(&self, claude: &Claude, account: &mut Account) {
        if !self.was_asked.swap(true, Relaxed) {
            self.learn(claude, account).await;
        }
    }

    pub(super) async fn learn(&self, claude: &Claude, account: &mut Account) {
        let english = || Phrase::ALL.iter().map(|phrase| phrase.english()).collect::<Vec<_>>();
        if !self.wording.initialized()
            && let Some(translations) = claude.translate(&english(), account).await
        {
            let book = reply::phrasebook(translations);
            let _ = self.wording.set(Wording::translated(book.clone()));
            if let Err(error) = self.store.set_phrases(self.language.0.clone(), reply::to_stored(&book)).await {
                tracing::warn!("{error}");
            }
        }
    }
}
