//! "Say that again" repeats the last reply's words, and never what was done. An open question stays open.

use std::ops::ControlFlow;

use super::{Pending, Turn};
use crate::{
    plan::Ending,
    turn::{CallRecord, Record, Tongue, UnderstoodBy},
    understand::Request,
};

/// A reply, as much of it as saying it again takes.
#[derive(Clone)]
pub(super) struct Said {
    reply: String,
    tongue: Tongue,
    ending: Ending,
    calls: Vec<CallRecord>,
}

impl Said {
    pub(super) fn of(record: &Record) -> Self {
        let calls = if record.outcome.awaits_answer() { record.calls.clone() } else { Vec::new() };
        Self { reply: record.reply.clone(), tongue: record.tongue, ending: record.outcome, calls }
    }
}

impl Turn<'_> {
    /// Ends the turn if it asks for the last reply, and otherwise gives `pending` back.
    pub(super) async fn repeat(&mut self, text: &str, pending: Option<Pending>) -> ControlFlow<(), Option<Pending>> {
        let understander = &self.parts.understander;
        let request = Request { text, ..self.conversation.current(self.area.as_ref()) };
        let Some(said) = self.conversation.last_said.clone().filter(|_| understander.asks_to_repeat(request)) else {
            return ControlFlow::Continue(pending);
        };
        if pending.is_none() && understander.may_be_own(request).await {
            return ControlFlow::Continue(pending);
        }
        self.record.understood_by = Some(UnderstoodBy::Rules);
        (self.record.outcome, self.record.reply, self.record.tongue) = (Ending::Answered, said.reply, said.tongue);
        // The reply may name what Claude must not be told of.
        self.conversation.discreet_reply = Some("I said my last reply again.");
        if let Some(pending) = pending {
            (self.record.outcome, self.record.calls) = (said.ending, said.calls);
            self.conversation.wait_for(pending);
        }
        ControlFlow::Break(())
    }
}
