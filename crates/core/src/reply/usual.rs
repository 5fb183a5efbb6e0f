//! The replies that a home is likeliest to need, so that their speech can be made beforehand.
//! They come from its exposed names alone, and never from anything that was said.

use std::{
    collections::{BTreeMap, HashSet},
    time::Duration,
};

use super::{Wording, parts};
use crate::{
    home::{AreaId, Entity, EntityId, Home},
    phrase::Phrase,
    plan::{
        Call, CallOutcome, Outcome, StepOutcome, Timer, TimerOutcome,
        Verdict::{self, InProgress, Started, Verified},
    },
};

/// Domains, their services and how those usually end, the most used first.
const COMMANDS: [(&str, &str, &[Verdict]); 7] = [
    ("light switch fan", "turn_on turn_off", &[Verified]),
    ("script scene", "turn_on", &[Started]),
    ("cover", "open_cover close_cover", &[InProgress, Verified]),
    ("lock", "lock", &[Verified, InProgress]),
    ("media_player", "media_pause media_play turn_off turn_on", &[Verified]),
    ("vacuum", "start return_to_base", &[Verified, InProgress]),
    ("input_boolean humidifier", "turn_on turn_off", &[Verified]),
];
const PHRASES: [Phrase; 3] = [Phrase::NotCaught, Phrase::NotUnderstood, Phrase::Okay];
const TIMER_MINUTES: [u64; 10] = [5, 10, 15, 20, 30, 1, 2, 3, 45, 60];
const DEGREES_FROM_NOW: [f64; 6] = [1.0, -1.0, 2.0, -2.0, 3.0, -3.0];

/// As [`parts`], the likeliest first. `near` are the areas that have a microphone.
pub fn usual(home: &Home, wording: &Wording, near: &[AreaId], most: usize) -> Vec<String> {
    let is_near = |call: &Call| {
        let area = |id| home.entity(id)?.area.as_ref();
        call.entities.iter().all(|id| area(id).is_some_and(|area| near.contains(area)))
    };
    let (here, elsewhere): (Vec<_>, Vec<_>) = calls(home).partition(|(call, _)| is_near(call));
    // In a large home the devices would leave no room for anything else.
    let (first, last) = elsewhere.split_at(elsewhere.len().min((most * 3 / 4).saturating_sub(here.len())));
    let called = |(call, verdict): &(Call, Verdict)| {
        let devices = call.entities.iter().map(|id| (id.clone(), verdict.clone())).collect();
        StepOutcome::Called(CallOutcome::new(call.clone(), devices))
    };
    let timers = TIMER_MINUTES.into_iter().map(|minutes| {
        let length = Duration::from_secs(60 * minutes);
        StepOutcome::Timer(TimerOutcome::Started(Timer { length, left: length, ..Timer::default() }))
    });
    let steps = here.iter().chain(first).map(called).chain(timers);
    let steps = steps.chain(set_points(home).map(|call| called(&(call, Verified)))).chain(last.iter().map(called));
    let replies = steps.map(|step| wording.hoped_for(&Outcome { steps: vec![step] }, home));
    let replies = PHRASES.into_iter().map(|phrase| wording.fixed(phrase).to_owned()).chain(replies);
    let mut seen = HashSet::new();
    let parts = replies.flat_map(|reply| Vec::from_iter(parts(&reply).into_iter().map(str::to_owned)));
    // With no phrase book, a chime is the reply.
    parts.filter(|part| seen.insert(part.clone())).take(if wording.is_missing() { 0 } else { most }).collect()
}

fn calls(home: &Home) -> impl Iterator<Item = (Call, Verdict)> {
    let each = |entities: Vec<EntityId>, services: &'static str, verdicts: &'static [Verdict]| {
        let call = move |service| Some(Call { entities: entities.clone(), ..Call::on(entities.first()?, service) });
        let calls = services.split(' ').filter_map(call);
        calls.flat_map(move |call| verdicts.iter().map(move |verdict| (call.clone(), verdict.clone())))
    };
    let together = lights_together(home).flat_map(move |lights| each(lights, COMMANDS[0].1, COMMANDS[0].2));
    together.chain(COMMANDS.into_iter().flat_map(move |(domains, services, verdicts)| {
        let entities = domains.split(' ').flat_map(|domain| home.exposed(domain));
        entities.flat_map(move |entity| each(vec![entity.id.clone()], services, verdicts))
    }))
}

/// Those of the home, of each floor and of each area.
fn lights_together(home: &Home) -> impl Iterator<Item = Vec<EntityId>> {
    let mut places = BTreeMap::<_, Vec<_>>::new();
    for light in home.exposed("light") {
        let floor = light.area.as_ref().and_then(|area| home.area(area)?.floor_id.as_ref());
        let own =
            [Some((None, None)), floor.map(|_| (None, floor)), light.area.as_ref().map(|area| (Some(area), None))];
        own.into_iter().flatten().for_each(|place| places.entry(place).or_default().push(light.id.clone()));
    }
    places.into_values()
}

fn set_points(home: &Home) -> impl Iterator<Item = Call> {
    let set = |thermostat: &Entity, change: f64| {
        let degrees = thermostat.state.number("temperature")?.round() + change;
        Some(Call::on(&thermostat.id, "set_temperature").with("temperature", degrees))
    };
    DEGREES_FROM_NOW.into_iter().flat_map(move |change| home.exposed("climate").filter_map(move |own| set(own, change)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::home::fixture;

    fn ready(near: &str, most: usize) -> Vec<String> {
        usual(&fixture::home(), &Wording::English, &[near.into()], most)
    }

    #[test]
    fn the_replies_to_everyday_commands_are_among_them() {
        let all = ready("kitchen", 500);
        let expected = "The porch light is off.|The kitchen lights are on.|The kitchen speaker is paused.\
            |Timer set for 10 minutes.|The thermostat is set to 19 degrees.";
        expected.split('|').for_each(|reply| assert!(all.iter().any(|own| own == reply), "{reply} {all:#?}"));
    }

    #[test]
    fn with_room_for_few_those_near_a_microphone_come_first() {
        let has_porch = |near| ready(near, 8).iter().any(|reply| reply == "The porch light is on.");
        assert!(has_porch("porch") && !has_porch("kitchen") && ready("porch", 8).len() == 8);
    }

    #[test]
    fn nothing_that_is_hidden_from_voice_is_named() {
        let (home, all) = (fixture::home(), ready("kitchen", 500).join(" ").to_lowercase());
        let is_switch = |entity: &&Entity| matches!(entity.domain(), "light" | "switch");
        let hidden: Vec<_> = home.entities().iter().filter(is_switch).filter(|entity| !entity.exposed).collect();
        assert!(!hidden.is_empty() && hidden.iter().all(|entity| !all.contains(&entity.name.to_lowercase())));
    }
}
