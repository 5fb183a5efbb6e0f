//! Whether a scored sentence should stand in for the free transcript. It does no I/O.
//! One does only if it is nearly as likely, sounds alike, and is clearly ahead of any that would do something else.

use crate::{
    language::{self, Control, Meaning, Situation},
    plan::{Action, Plan, Rejection},
    transcribe::{Race, Scored},
};

// All are differences between logarithms of probabilities.
/// How far behind the free transcript a sentence may be, if it changes nothing and if it does.
pub(super) const REACH: f32 = 7.0;
const REACH_TO_ACT: f32 = 5.5;
/// How far ahead of every other meaning a sentence must be, to change something.
pub(super) const LEAD: f32 = 1.5;
/// A search that ran out of steps must have got this far past its best sentence.
const SEARCHED: f32 = 0.5;

/// Whisper favours common phrases, so "front door" scores well for "fridge door". Each sound that differs costs this.
const PER_SLIP: f32 = 1.3;
const MOST_SLIPS: usize = 3;

pub(super) struct Judge<'a> {
    pub(super) situation: Situation<'a>,
}

#[derive(Debug, PartialEq)]
pub(super) enum Sense {
    Acts(Plan),
    Yes,
    /// It is understood, and changes nothing.
    Harmless,
    /// It asks for a kind of device that is not there.
    Absent,
    Unknown,
}

impl Judge<'_> {
    pub(super) fn sense(&self, text: &str) -> Sense {
        let acts = |plan: &Plan| plan.steps.iter().any(|step| !matches!(step.action, Action::Query(_)));
        match language::read(text, &self.situation) {
            Ok(Meaning::Do { plan, .. } | Meaning::Control(Control::Stop(Some(plan)))) if acts(&plan) => {
                Sense::Acts(plan)
            }
            Ok(Meaning::Control(Control::Undo)) => Sense::Acts(Plan::default()),
            Ok(Meaning::Control(Control::Yes)) => Sense::Yes,
            Err(Rejection::NoneThere { .. }) => Sense::Absent,
            Err(Rejection::NotUnderstood | Rejection::UnknownName { .. } | Rejection::WrongKind { .. }) => {
                Sense::Unknown
            }
            Ok(_) | Err(_) => Sense::Harmless,
        }
    }

    /// Whether it calls a service, which a timer or an announcement does not.
    pub(super) fn calls(&self, text: &str) -> bool {
        matches!(self.sense(text), Sense::Acts(plan) if plan.calls().next().is_some())
    }

    pub(super) fn winner(&self, free: &Scored, race: &Race) -> Option<String> {
        let weigh = |own: &Scored| {
            let slips = language::phonetic_distance(&free.text, &own.text).min(MOST_SLIPS);
            Scored { text: own.text.clone(), score: own.score - PER_SLIP * slips as f32 }
        };
        let weighed = Race { sentences: self.sayable(race).map(weigh).collect(), rest: race.rest };
        let best = weighed.sentences.iter().max_by(|a, b| a.score.total_cmp(&b.score))?;
        let (reach, lead) = match self.sense(&best.text) {
            // "Turn off the lights" scores well for any mumble, since it is said so often.
            Sense::Acts(_)
                if self.calls(&best.text)
                    && language::phonetic_distance(&free.text, &best.text) > 1
                    && language::names_nothing(&best.text, self.situation.home) =>
            {
                return None;
            }
            Sense::Acts(_) => (REACH_TO_ACT, Some(LEAD)),
            Sense::Absent if self.sense(&free.text) == Sense::Absent => return None,
            Sense::Harmless | Sense::Absent => (REACH, None),
            Sense::Yes | Sense::Unknown => return None,
        };
        let wins = best.score >= free.score - reach
            && race.sentences.iter().any(|own| own.score >= race.rest + SEARCHED)
            && lead.is_none_or(|lead| !self.is_contested(best, &weighed, lead))
            && language::could_be(&free.text, &best.text, lead.is_some(), self.situation.home);
        wins.then(|| best.text.clone())
    }

    /// Whether an oddly put command may be a usual one misheard: "turn that light off" for "turn bed light off".
    /// People seldom put it oddly, so all of the race's reach counts.
    pub(super) fn may_be_another(&self, odd: &Scored, usual: &Race) -> bool {
        let Some(best) = self.sayable(usual).next() else { return false };
        let (floor, sense) = ((best.score - LEAD).max(odd.score - REACH), self.sense(&odd.text));
        self.sayable(usual).take_while(|other| other.score >= floor).any(|Scored { text, .. }| {
            let other = self.sense(text);
            matches!(other, Sense::Acts(_)) && other != sense && language::sounds_like(&odd.text, text)
        })
    }

    /// Whether the likeliest of the usual sentences means the same.
    pub(super) fn is_borne_out(&self, odd: &Scored, usual: &Race) -> bool {
        self.sayable(usual).next().is_some_and(|best| self.sense(&best.text) == self.sense(&odd.text))
    }

    fn sayable<'r>(&self, race: &'r Race) -> impl Iterator<Item = &'r Scored> {
        race.sentences.iter().filter(|own| is_audible(own) && !self.is_gibberish(&own.text))
    }

    /// Whether a sentence that means something else comes within `lead` of it.
    pub(super) fn is_contested(&self, own: &Scored, race: &Race, lead: f32) -> bool {
        let close = race.sentences.iter().filter(|other| other.score > own.score - lead);
        self.any_rival(&own.text, &close.map(|other| other.text.clone()).collect::<Vec<_>>())
    }

    pub(super) fn any_rival(&self, own: &str, others: &[String]) -> bool {
        let sense = self.sense(own);
        others.iter().any(|other| self.sense(other) != sense && !self.is_gibberish(other))
    }

    /// Whether one of them acts too, but with another verb, direction or amount.
    pub(super) fn any_opposite(&self, own: &str, others: &[String]) -> bool {
        let sense = self.sense(own);
        let acts_otherwise = |other: Sense| matches!(other, Sense::Acts(_)) && other != sense;
        others.iter().any(|other| acts_otherwise(self.sense(other)) && language::contradicts(own, other))
    }

    /// What two looks at one clip come to. The second may settle a doubt, but not bring an action of its own against
    /// what the first heard.
    pub(super) fn reconcile(&self, first: &str, second: String) -> Option<String> {
        match (self.sense(first), self.sense(&second)) {
            (Sense::Acts(one), Sense::Acts(other)) => (one == other).then_some(second),
            (first, Sense::Yes) if first != Sense::Yes => None,
            (_, Sense::Acts(_)) if language::drops_a_limit(first, &second) => Some(first.into()),
            _ => Some(second),
        }
    }

    /// Words can be put together in ways that nobody says. Naming a device that is not here is not one of them.
    fn is_gibberish(&self, text: &str) -> bool {
        matches!(language::read(text, &self.situation), Err(Rejection::WrongKind { .. } | Rejection::NotUnderstood))
    }
}

/// Where Whisper makes nothing of a sound, every sentence is about as unlikely as its free transcript.
fn is_audible(sentence: &Scored) -> bool {
    sentence.score > -(5.0 + 0.3 * sentence.text.len() as f32)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The free transcript comes first, and each sentence is followed by its score.
    fn judge<T>(sentences: &str, ask: impl Fn(&Judge, &Scored, &Race) -> T) -> T {
        let mut all = sentences.split(" | ").map(|sentence| {
            let (text, score) = sentence.rsplit_once(' ').unwrap();
            Scored { text: text.into(), score: score.parse().unwrap() }
        });
        let (free, home) = (all.next().unwrap(), crate::home::fixture::home());
        let now = home.now();
        let situation = Situation { home: &home, area: None, now: &now, focus: &[], chosen: &[] };
        ask(&Judge { situation }, &free, &Race { sentences: all.collect(), rest: -20.0 })
    }

    #[track_caller]
    fn check(sentences: &str, expected: &str) {
        let winner = judge(sentences, |judge, free, race| judge.winner(free, race));
        assert_eq!(winner.as_deref().unwrap_or("unchanged"), expected);
    }

    #[test]
    fn a_slip_is_mended_if_one_meaning_is_near_and_clear() {
        check("Turn on the perch light. -1 | turn on the Porch Light -5", "turn on the Porch Light");
        check("Turn on the perch light. -1 | turn on the Porch Light -8", "unchanged");
        check("Turn an the perch light. -3 | turn on the Porch Light -4 | turn off the Porch Light -4", "unchanged");
        check("Is the fat door locked? -2 | is the Front Door locked -4", "is the Front Door locked");
    }

    #[test]
    fn an_absent_device_never_becomes_a_present_one() {
        check("Lock the side door. -2 | lock the Front Door -1", "unchanged");
        check("Lock the Fritz door. -2 | lock the Front Door -6", "unchanged");
        check("Open the guide door. -4 | open the garage door -5 | open the garden door -6", "unchanged");
    }

    #[test]
    fn what_holds_a_command_back_is_never_dropped() {
        check("Don't turn on the perch light. -2 | turn on the Porch Light -2", "unchanged");
        check("Turn on the perch light later. -2 | turn on the Porch Light -2", "unchanged");
        check("Please. -2 | next please -2", "unchanged");
        check("Turn off the perch light. -2 | turn on the Porch Light -1", "unchanged");
    }

    #[test]
    fn a_mumble_does_not_become_the_rooms_lights() {
        check("Turn off the likes. -3 | turn off the lights -4", "turn off the lights");
        check("Turn and night off. -5 | turn the lights off -6", "unchanged");
    }

    #[test]
    fn an_odd_command_is_doubted_only_for_a_usual_one_that_sounds_alike_and_does_otherwise() {
        let is_doubted = |sentences| judge(sentences, |judge, free, race| judge.may_be_another(free, race));
        assert!(is_doubted("And lock the front door. -1 | unlock the Front Door -5"));
        assert!(is_doubted("And lock the front door. -1 | lock the Front Door -5 | unlock the Front Door -5"));
        assert!(!is_doubted("And lock the front door. -1 | unlock the Front Door -10"));
        assert!(!is_doubted("And lock the front door. -1 | lock the Front Door -2 | unlock the Front Door -6"));
        assert!(!is_doubted("Dim the floor lamp a bit. -1 | dim the Floor Lamp -3"));
    }

    #[test]
    fn a_second_look_brings_no_action_against_the_first() {
        let check = |first, second: &str| judge("- 0", |judge, _, _| judge.reconcile(first, second.into()));
        let porch = "Turn on the porch light.";
        for first in ["Switch the porch light on.", "Turn, set, lock,"] {
            assert_eq!(check(first, porch).as_deref(), Some(porch));
        }
        for first in ["Turn on the patio light.", "Don't burn the porch light."] {
            assert_eq!(check(first, porch).as_deref(), Some(first));
        }
        assert_eq!(check("Turn off the porch light.", porch), None);
        assert_eq!(check(porch, "Yes."), None);
    }

    #[test]
    fn nothing_is_mended_into_a_yes() {
        check("Yas. -2 | yes -1 | no -9", "unchanged");
    }
}
