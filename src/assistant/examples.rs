//! Tries a sentence out for the list of things to say. It changes nothing, leaves no trace, and never asks Claude.

use super::Assistant;
use crate::{
    decide,
    language::Meaning,
    plan::{Ending, Plan},
    understand::Request,
};

impl Assistant {
    /// The code of the language that is spoken.
    pub(crate) fn language(&self) -> &str {
        self.0.understander.language_code()
    }

    /// What the words would do from any room, if they are certain and allowed. An answer that needs no step has none.
    pub(crate) async fn try_out(&self, text: &str) -> Option<Plan> {
        let (understander, request) = (&self.0.understander, Request { text, ..Request::default() });
        let meaning = match understander.is_english() {
            _ if understander.has_pattern(text) => return None,
            true => understander.rules(request),
            false => {
                Some(understander.locally(request).await.understanding.reading).filter(decide::is_certain)?.meaning
            }
        };
        match meaning.ok()? {
            Meaning::Do { plan, .. } => Some(plan.check(&self.hass().home(), &self.0.policy).ok()?.plan().clone()),
            Meaning::Say(Ending::Answered, _) => Some(Plan { steps: Vec::new() }),
            Meaning::Say(..) | Meaning::Control(_) => None,
        }
    }
}
