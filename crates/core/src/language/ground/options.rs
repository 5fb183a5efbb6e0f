//! A mode, a preset, a fan's speed, a source, an effect or a scene, by its own name.
//! That may be any words at all, so what the devices list decides.

use super::{
    description::Description,
    kinds::kind_named,
    nature,
    resolve::{Wanted, ids, prefer, resolve},
    things::THINGS,
    twins,
};
use crate::{
    home::{Entity, words, words::Word},
    language::{Read, Situation, english, parse::description::Phrase},
    plan::{Call, Rejection, services},
};

/// Each field that takes a choice, with its service. Of two that list the same word, the earlier is meant.
const FIELDS: [(&str, &str); 8] = [
    ("option", "select_option"),
    ("hvac_mode", "set_hvac_mode"),
    ("preset_mode", "set_preset_mode"),
    ("fan_mode", "set_fan_mode"),
    ("mode", "set_mode"),
    ("operation_mode", "set_operation_mode"),
    ("source", "select_source"),
    ("effect", "turn_on"),
];
const DOMAINS: &[&str] = &["select input_select climate humidifier water_heater media_player fan light"];

struct Choice {
    /// The stems that were said, less words such as "mode".
    stems: Vec<String>,
    /// A word such as "mode" was said too.
    is_labelled: bool,
    /// It is a word of the grammar, such as a colour, so an effect or a scene of that name does not get it.
    is_common: bool,
}

/// `None` if the words are no choice of anything that `target` may mean. An empty `target` is whatever lists them.
pub(crate) fn choose(target: &Phrase, said: &[Word], situation: &Situation) -> Option<Read<Vec<Call>>> {
    let all: Vec<_> = said.iter().map(Word::stem).filter(|stem| stem != "the").collect();
    let stems = THINGS.options.labels.remove_from(&all);
    let is_common = matches!(said, [word] if english::is_known(&word.text));
    let choice = Choice { is_labelled: stems.len() < all.len(), is_common, stems };
    choice.stems.first()?;
    let described = Description::new(target, situation.home);
    if let Some(calls) = thermostat_fan(&described, &choice, situation) {
        return Some(calls);
    }
    let on_devices = match described.is_place_only() {
        true => unnamed(&described, &choice, situation),
        false => named(target, &choice, said, situation),
    };
    scene(&described, &choice, situation).or(on_devices)
}

impl Choice {
    /// The option of this field that the words name: in full, by another name, or for a TV's app in part.
    fn among<'a>(&self, field: &str, entity: &'a Entity) -> Option<&'a str> {
        let options = || entity.state.list(services::choices_attribute(field).unwrap_or_default());
        let stems = |option: &str| THINGS.options.labels.remove_from(&words::stems(option));
        let called = |name: &[String]| options().find(|option| key(&stems(option)) == key(name));
        let by_other_name =
            || THINGS.alike.options.iter().flat_map(|alike| alike.instead_of(&self.stems)).find_map(called);
        let in_part = || {
            let has_words = |option: &&str| self.stems.iter().all(|stem| stems(option).contains(stem));
            let is_distinct = entity.class() == Some("tv") && !self.is_common && kind_named(&self.stems[0]).is_none();
            match options().filter(has_words).collect::<Vec<_>>()[..] {
                [only] if is_distinct && self.stems[0].len() > 3 => Some(only),
                _ => None,
            }
        };
        match field {
            "effect" if self.is_common => None,
            "source" => called(&self.stems).or_else(in_part),
            _ => called(&self.stems).or_else(by_other_name),
        }
    }

    fn call(&self, fields: &[(&str, &str)], entity: &Entity) -> Option<Call> {
        let call = |(field, service): &(&str, &str)| {
            Some(Call::on(&entity.id, service).with(field, self.among(field, entity)?))
        };
        fields.iter().find_map(call)
    }

    fn calls(&self, fields: &[(&str, &str)], entities: &[&Entity]) -> Option<Read<Vec<Call>>> {
        let on_one = |entity: &&Entity| {
            let call = self.call(fields, entity)?;
            let wake = Call::on(&entity.id, "turn_on");
            let is_asleep = call.name() == "select_source" && matches!(entity.state.value.as_str(), "off" | "standby");
            Some((is_asleep && services::admit(&wake, entity).is_ok()).then_some(wake).into_iter().chain([call]))
        };
        let calls = Call::merge(entities.iter().filter_map(on_one).flatten());
        (!calls.is_empty()).then_some(Ok(calls))
    }

    /// On the one of these that lists it.
    fn on_one_of(
        &self,
        fields: &[(&str, &str)],
        mut found: Vec<&Entity>,
        situation: &Situation,
    ) -> Option<Read<Vec<Call>>> {
        found.retain(|entity| self.call(fields, entity).is_some());
        match one_of(found, situation)? {
            Ok(entity) => self.calls(fields, &[entity]),
            Err(rejection) => Some(Err(rejection)),
        }
    }
}

/// "Heating" is "heat", and "You Tube" is "YouTube".
fn key(stems: &[String]) -> String {
    stems.iter().map(|stem| stem.strip_suffix("ing").unwrap_or(stem).trim_end_matches('e')).collect()
}

fn one_of<'a>(mut found: Vec<&'a Entity>, situation: &Situation) -> Option<Read<&'a Entity>> {
    prefer(&mut found, |entity| situation.chosen.contains(&entity.id));
    prefer(&mut found, |entity| situation.area.is_some() && nature::room(entity, situation.home) == situation.area);
    match twins::once(found, situation.home)[..] {
        [] => None,
        [only] => Some(Ok(only)),
        ref several => Some(Err(Rejection::Ambiguous { choices: ids(several) })),
    }
}

fn found<'a>(target: &Phrase, wanted: Wanted, situation: &Situation<'a>) -> Read<Vec<&'a Entity>> {
    resolve(target, wanted, situation).or_else(|rejection| {
        let mut bare = target.clone();
        bare.nouns.retain(|noun| !THINGS.options.labels.has(&noun.stem));
        if bare.nouns.len() < target.nouns.len() { resolve(&bare, wanted, situation) } else { Err(rejection) }
    })
}

fn named(target: &Phrase, choice: &Choice, said: &[Word], situation: &Situation) -> Option<Read<Vec<Call>>> {
    match found(target, Wanted::any_of(DOMAINS), situation) {
        Ok(entities) => choice.calls(&FIELDS, &entities).or_else(|| match entities[..] {
            [entity] if entity.domain().ends_with("select") => {
                let said = said.iter().map(|word| word.text.as_str()).collect::<Vec<_>>().join(" ");
                Some(Err(services::unsupported(entity, &format!("be set to {said}"))))
            }
            _ => None,
        }),
        Err(Rejection::Ambiguous { choices }) => {
            choice.on_one_of(&FIELDS, choices.iter().filter_map(|id| situation.home.entity(id)).collect(), situation)
        }
        Err(_) => None,
    }
}

/// "Put Netflix on", "set the bedroom to eco", "set it to dry"
fn unnamed(described: &Description, choice: &Choice, situation: &Situation) -> Option<Read<Vec<Call>>> {
    let (home, phrase) = (situation.home, described.phrase);
    if phrase.is_empty() && phrase.pronoun {
        let recent: Vec<_> = situation.focus.first()?.entities.iter().filter_map(|id| home.entity(id)).collect();
        return choice.calls(&FIELDS, &recent);
    }
    // "Put the TV on" is about the TV, though a sound bar lists it as a source.
    if kind_named(&choice.stems.join(" ")).is_some() && !choice.is_labelled
        || home.names.is_whole(&choice.stems.join(" "))
    {
        return None;
    }
    let areas = if phrase.here { situation.area.into_iter().cloned().collect() } else { described.areas() };
    let is_there =
        |entity: &&Entity| phrase.is_empty() || nature::room(entity, home).is_some_and(|own| areas.contains(own));
    let players = home.exposed("media_player").filter(is_there).filter(|_| !choice.is_common);
    choice.on_one_of(&FIELDS, players.collect(), situation).or_else(|| {
        let wanted = Wanted { implied: kind_named("thermostat"), ..Wanted::any_of(&["climate"]) };
        let is_meant = choice.is_labelled || !(phrase.is_empty() || choice.is_common);
        choice.calls(&FIELDS[1..3], &resolve(phrase, wanted, situation).ok().filter(|_| is_meant)?)
    })
}

/// "Set the AC fan to auto" is about the fan, though the AC has such a mode too.
fn thermostat_fan(described: &Description, choice: &Choice, situation: &Situation) -> Option<Read<Vec<Call>>> {
    let mut owner = described.phrase.clone();
    owner.nouns.iter().find(|noun| noun.stem == "fan")?;
    owner.nouns.retain(|noun| noun.stem != "fan" && !THINGS.options.labels.has(&noun.stem));
    let has_own_fan = || !found(described.phrase, Wanted::any_of(&["fan"]), situation).is_err_and(|why| why.is_doubt());
    let wanted = Wanted { implied: kind_named("thermostat"), ..Wanted::any_of(&["climate"]) };
    choice.calls(&FIELDS[3..4], &resolve(&owner, wanted, situation).ok().filter(|_| !has_own_fan())?)
}

/// "Set the lights to concentrate" is the scene of that name, in that room.
fn scene(described: &Description, choice: &Choice, situation: &Situation) -> Option<Read<Vec<Call>>> {
    let home = situation.home;
    let is_about_lights = described.free.is_empty()
        && described.kind.map_or(!described.phrase.is_empty(), |kind| kind.is("lights") || kind.is("scenes"));
    if !is_about_lights || choice.is_common {
        return None;
    }
    let is_placed = !described.places.is_empty();
    let areas = if is_placed { described.areas() } else { situation.area.into_iter().cloned().collect() };
    let is_called_so = |scene: &&Entity| {
        let bare = |name: &Vec<String>| THINGS.options.labels.remove_from(&nature::without_places(name, home));
        scene.has_word(&choice.stems[0]) || scene.spoken.iter().any(|name| key(&bare(name)) == key(&choice.stems))
    };
    let is_there = |scene: &&Entity| match nature::room(scene, home) {
        Some(room) => areas.contains(room) || (areas.is_empty() && !is_placed),
        None => {
            !is_placed
                || scene.members().iter().filter_map(|id| home.entity(id)?.area.as_ref()).any(|own| areas.contains(own))
        }
    };
    let has_all_words =
        |scene: &&Entity| choice.stems.len() == 1 || choice.stems.iter().all(|stem| scene.has_word(stem));
    let mut scenes: Vec<_> =
        home.exposed("scene").filter(is_there).filter(is_called_so).filter(has_all_words).collect();
    prefer(&mut scenes, |scene| key(&nature::of(scene, home).core) == key(&choice.stems));
    Some(one_of(scenes, situation)?.map(|scene| vec![Call::on(&scene.id, "turn_on")]))
}
