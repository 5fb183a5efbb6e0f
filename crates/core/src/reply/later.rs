//! What the bridge says unasked: that a timer has run out, a delayed command was missed, or a reply has become untrue.

use std::time::Duration;

use super::{
    Wording, calls,
    phrase::{self, duration, sentence},
    purpose,
    schedule::title,
};
use crate::{
    home::Home,
    phrase::Phrase,
    plan::{Call, Miss, Plan, Setback, Timer},
};

/// After this, "it is done" would mislead.
const A_WHILE: Duration = Duration::from_secs(120);

impl Wording {
    /// Empty if there are no words for it.
    pub fn timer_finished(&self, timer: &Timer) -> String {
        let is_old = timer.over >= A_WHILE;
        let phrase = self.fixed(if is_old { Phrase::RanOut } else { Phrase::TimerDone });
        match (self, &timer.name) {
            (Self::English, _) if is_old => {
                let minutes = Duration::from_secs(timer.over.as_secs() / 60 * 60);
                sentence(say!("later.ran_out", timer = title(timer), length = duration(minutes)))
            }
            (Self::English, _) => sentence(say!("timer.done", timer = title(timer))),
            (Self::Missing, name) => name.clone().unwrap_or_default(),
            (_, Some(name)) => format!("{name}: {phrase}"),
            (_, None) => phrase.into(),
        }
    }

    /// `cause` is what the last try came to, in this wording.
    pub fn missed(&self, plan: &Plan, why: Miss, cause: Option<&str>, home: &Home) -> String {
        let purpose = purpose(plan, home);
        let news = match (self.foreign(home), why) {
            (Some(words), _) => {
                named(words.names(plan.calls().flat_map(|call| &call.entities)), self.fixed(Phrase::Missed))
            }
            (_, Miss::StillTrying) => say!("later.still_trying", purpose),
            (_, Miss::TooLate) => say!("later.too_late", purpose),
            (_, Miss::Changed) => say!("later.changed", purpose),
            (_, Miss::Interrupted) => say!("later.interrupted", purpose),
            (_, Miss::Refused) => say!("later.refused", purpose),
            (_, Miss::Failed) => say!("later.failed", purpose),
        };
        cause.map_or(news.clone(), |cause| format!("{news} {cause}"))
    }

    /// `outcome` is what a late ending came to, in this wording.
    pub fn done_late(&self, outcome: &str) -> String {
        match self {
            Self::Translated(_) => outcome.into(),
            Self::English | Self::Missing => say!("later.done_late", outcome),
        }
    }

    pub fn controls_changed(&self) -> String {
        self.fixed(Phrase::ControlsChanged).into()
    }

    /// `call` is cut down to the devices that have gone wrong.
    pub fn correction(&self, call: &Call, setback: Setback, home: &Home) -> String {
        let subject = phrase::named(&call.entities, home);
        let deed = calls::deed(call, &subject.text, home);
        match (self.foreign(home), setback) {
            (Some(words), Setback::WentBack) => named(words.names(&call.entities), self.fixed(Phrase::WentBack)),
            (Some(words), Setback::NeverArrived) => {
                named(words.names(&call.entities), self.fixed(Phrase::NeverArrived))
            }
            (_, Setback::WentBack) if subject.plural => sentence(say!("later.all_went_back", names = subject.text)),
            (_, Setback::WentBack) => sentence(say!("later.went_back", name = subject.text)),
            (_, Setback::NeverArrived) => say!("later.never_arrived", deed),
        }
    }
}

fn named(names: String, phrase: &str) -> String {
    if names.is_empty() { phrase.into() } else { format!("{names}: {phrase}") }
}
