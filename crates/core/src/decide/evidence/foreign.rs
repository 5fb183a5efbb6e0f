//! Evidence in a language that the rules cannot read. Each hypothesis comes with its reading, and what is judged of its
//! words holds in any language.

#[cfg(test)]
mod tests;

use super::{Candidate, Evidence, Pass, Plausibility, Sense, Transcript};
use crate::{
    home::Home,
    language::{Mending, Reading},
    plan::Rejection,
};

/// Against a sentence, for each sound that would have been misheard. Whisper favours common phrases, so its own score
/// does not say all about the sound.
const MISHEARD_SOUND: f32 = 1.5;

/// What somebody else has made of one hypothesis.
pub struct Read {
    pub reading: Reading,
    /// It takes any words, such as a song's title, so almost any mishearing fits it.
    pub has_free_words: bool,
    pub is_denied: bool,
}

impl Evidence {
    /// `greedy` is what the transcript's first hypothesis means. A mending counts if the transcript has a score for it.
    pub fn add_read(&mut self, transcript: Transcript, greedy: Read, mendings: Vec<(Mending, Read)>, home: &Home) {
        let Some(heard) = self.greedy(&transcript, greedy, home) else {
            return self.passes.push(Pass { transcript, candidates: Vec::new() });
        };
        let mut candidates = vec![heard.clone()];
        for (mending, read) in mendings {
            let Some(log_p) = transcript.score_of(&mending) else { continue };
            let mut own = self.candidate(&mending.text, read, home);
            own.is_scored = heard.is_scored;
            own.log_p = log_p.unwrap_or(heard.log_p) - MISHEARD_SOUND * mending.distance;
            own.is_faithful = mending.is_faithful && !mending.is_decoy && !self.was_denied;
            if mending.is_decoy {
                own.plausibility = Plausibility::Unusual;
            }
            // Words that are a command as they stand mean that, however else their sounds could be spelt.
            let is_respelling = mending.distance == 0.0 && !mending.is_decoy;
            if !is_respelling || (heard.plausibility != Plausibility::Usual && own.sense != heard.sense) {
                candidates.push(own);
            }
        }
        self.passes.push(Pass { transcript, candidates });
    }

    fn greedy(&mut self, transcript: &Transcript, read: Read, home: &Home) -> Option<Candidate> {
        let heard = transcript.hypotheses.first().filter(|_| !transcript.is_noise())?;
        if read.is_denied {
            self.was_denied = true;
            let earlier = self.passes.iter_mut().flat_map(|pass| &mut pass.candidates);
            earlier.filter(|own| own.has_effect()).for_each(|own| own.is_faithful = false);
        }
        let has_free_words = read.has_free_words;
        let mut own = self.candidate(&heard.text, read, home);
        own.is_scored = heard.log_p.is_some();
        own.log_p = heard.log_p.unwrap_or(transcript.confidence * heard.text.split_whitespace().count() as f32);
        own.is_faithful = match &self.senses[own.sense] {
            // However sure the first pass is of words that mean nothing here, they are worth a second.
            Sense::Unknown => !(own.is_scored && self.passes.is_empty()),
            // A later pass may settle a doubt, but never drops a denial or brings a yes of its own.
            Sense::Yes => self.may_be_yes(&own, true),
            sense => !(sense.has_effect() && self.was_denied),
        };
        // Nothing vouches for free words but Whisper's confidence, or two passes that agree.
        let first = self.passes.first().and_then(|pass| pass.candidates.first());
        own.is_doubtful = has_free_words && !transcript.is_sure() && first.is_none_or(|first| first.sense != own.sense);
        Some(own)
    }

    fn candidate(&mut self, text: &str, Read { mut reading, has_free_words, .. }: Read, home: &Home) -> Candidate {
        let sense = Sense::of(&reading);
        let plausibility = match &reading.meaning {
            _ if sense == Sense::Unknown => Plausibility::Nonsense,
            Err(Rejection::NoneThere { .. }) => Plausibility::Unusual,
            _ if has_free_words => Plausibility::Unusual,
            _ => Plausibility::Usual,
        };
        // With a cost, it does not rule out a sentence that sounds the same and needs no free words.
        reading.cost += f32::from(has_free_words);
        Candidate {
            text: text.into(),
            reading,
            stakes: sense.stakes(home),
            is_faithful: true,
            is_scored: true,
            sense: self.intern(sense),
            log_p: 0.0,
            plausibility,
            changed_sounds: 0,
            rival_sounds: 0,
            is_unnamed: false,
            masked_sounds: 0,
            is_doubtful: false,
            drops_scraps: false,
        }
    }
}

impl Transcript {
    /// `None` if the mending is not worth reading. One that sounds just like the greedy hypothesis needs no score of its
    /// own, so it serves an engine that gives none.
    pub fn score_of(&self, mending: &Mending) -> Option<Option<f32>> {
        let scored = self.hypotheses.iter().find(|own| own.is_proposed && own.text == mending.text);
        scored.map(|own| own.log_p).or((mending.distance == 0.0).then_some(None))
    }
}
