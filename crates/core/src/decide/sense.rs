//! What a reading comes to, so that two ways to say one thing count together, and what a mistake about it would cost.

use crate::{
    home::Home,
    language::{Control, Meaning, Reading},
    plan::{Action, Checked, Plan, Policy, Rejection, TimerAction},
};

#[derive(Debug, Clone, PartialEq)]
pub enum Sense {
    Does(Plan),
    Undo,
    Yes,
    No,
    Says(String),
    Refuses(Rejection),
    /// It means nothing in this home, or is only guessed at.
    Unknown,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Stakes {
    /// Nothing changes.
    Answer,
    /// It stays in one room, and can be put back exactly.
    Reversible,
    /// Any other change. Opening the house also needs its confirmation, whatever is decided here.
    Irreversible,
}

impl Sense {
    pub fn of(reading: &Reading) -> Self {
        match &reading.meaning {
            _ if reading.is_guess => Self::Unknown,
            Ok(Meaning::Do { plan, .. } | Meaning::Control(Control::Stop(Some(plan)))) => Self::Does(plan.clone()),
            Ok(Meaning::Control(Control::Undo)) => Self::Undo,
            Ok(Meaning::Control(Control::Yes)) => Self::Yes,
            Ok(Meaning::Control(Control::No | Control::Stop(None))) => Self::No,
            Ok(Meaning::Say(_, words)) => Self::Says(words.clone()),
            Err(Rejection::NotUnderstood | Rejection::UnknownName { .. } | Rejection::WrongKind { .. }) => {
                Self::Unknown
            }
            Err(rejection) => Self::Refuses(rejection.clone()),
        }
    }

    pub fn has_effect(&self) -> bool {
        matches!(self, Self::Undo) || matches!(self, Self::Does(plan) if changes_something(plan))
    }

    /// `None` if there is nothing to act on.
    pub(super) fn stakes(&self, home: &Home) -> Option<Stakes> {
        let is_reversible = |plan: &Plan| matches!(plan.clone().check(home, &Policy::default()), Ok(Checked::Ready(plan)) if plan.is_harmless(home));
        match self {
            Self::Unknown => None,
            _ if !self.has_effect() => Some(Stakes::Answer),
            Self::Does(plan) if is_reversible(plan) => Some(Stakes::Reversible),
            _ => Some(Stakes::Irreversible),
        }
    }
}

/// To ask how long a timer has left is a question like any other.
pub(super) fn changes_something(plan: &Plan) -> bool {
    use TimerAction::{ListDelayed, Status};
    plan.steps.iter().any(|step| match &step.action {
        Action::Alarm(action) => !action.only_reads(),
        action => !matches!(action, Action::Query(_) | Action::Timer(Status(_) | ListDelayed)),
    })
}
