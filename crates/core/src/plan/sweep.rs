//! Keeps an opener out of a call that Claude made for "the lights" or "all the shutters".

use super::{Action, Plan};
use crate::home::{EntityId, Home, Opener, words};

impl Plan {
    /// An opener that is all that a call is for stays, and waits for its yes.
    pub fn without_swept_openers(mut self, said: &str, home: &Home) -> Self {
        if Home::speaks_of_an_opener(said) {
            return self;
        }
        let said = words::letters(said);
        let is_swept = |id: &EntityId| {
            home.entity(id).is_some_and(|entity| {
                home.opener(entity).is_some_and(Opener::is_disguised) && !said.contains(&words::letters(&entity.name))
            })
        };
        for step in &mut self.steps {
            if let Action::Call(call) = &mut step.action
                && !call.entities.iter().all(is_swept)
            {
                call.entities.retain(|id| !is_swept(id));
            }
        }
        self
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{home::fixture, plan::Call};

    #[test]
    fn an_opener_stays_only_if_it_was_spoken_of() {
        let home = fixture::with(&[("light.gate", "Gate Opener", "{}")]);
        let kept = |said| {
            let call = Call::merge(["light.counter", "light.gate"].map(|id| Call::on(&id.into(), "turn_on")));
            Plan::of(call.into_iter().map(Action::Call)).without_swept_openers(said, &home).named().len()
        };
        assert_eq!([kept("make it bright everywhere"), kept("light the counter and do the gate")], [1, 2]);
    }
}
