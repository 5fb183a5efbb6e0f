//! Other ways to name what a phrase names, for a home that has nothing by the words that were said.

use super::{
    description::Description,
    kinds::{Kind, kind_named},
    nature,
    resolve::prefer,
    things::THINGS,
};
use crate::{
    home::{Entity, Home, Role, words},
    language::{
        Situation,
        parse::description::{Noun, Phrase},
    },
};

/// The phrase with one name replaced by another for the same thing, the longest and nearest first.
pub(crate) fn alternatives(phrase: &Phrase) -> Vec<Phrase> {
    let stems: Vec<_> = phrase.nouns.iter().map(|noun| noun.stem.clone()).collect();
    let spans = (1..=3).rev().flat_map(|length| (length..=stems.len()).map(move |end| end - length..end));
    let mut phrases = Vec::new();
    for span in spans {
        let (first, last) = (&phrase.nouns[span.start], &phrase.nouns[span.end - 1]);
        for other in THINGS.alike.things.iter().flat_map(|alike| alike.instead_of(&stems[span.clone()])) {
            let noun = |stem: &String| Noun { said: stem.clone(), stem: stem.clone(), ..first.clone() };
            let mut nouns: Vec<_> = other.iter().map(noun).collect();
            if let Some(head) = nouns.last_mut().filter(|_| last.said != last.stem) {
                head.said.push('s');
            }
            let mut reworded = phrase.clone();
            reworded.nouns.splice(span.clone(), nouns);
            phrases.push(reworded);
        }
    }
    // No name says which lamp is "by the sofa", but the room may have only one.
    if let [lamp, landmark] = &phrase.nouns[..]
        && kind_named(&lamp.stem).is_some_and(|kind| kind.is("lamps"))
        && landmark.qualifies
        && THINGS.places.landmarks.has(&landmark.stem)
    {
        phrases.push(Phrase { nouns: vec![lamp.clone()], here: true, ..phrase.clone() });
    }
    phrases
}

/// "The air" is the AC, and so is about cooling.
pub(crate) fn climate_kind(phrase: &Phrase, home: &Home) -> Option<&'static Kind> {
    alternatives(phrase).iter().find_map(|other| Description::new(other, home).kind.filter(|kind| kind.is_climate()))
}

/// What "the big light" is in the room that is meant, whatever it is called there.
pub(crate) fn main_light<'a>(described: &Description, situation: &Situation<'a>) -> Option<Vec<&'a Entity>> {
    let home = situation.home;
    let [word] = described.free[..] else { return None };
    if !THINGS.names.main_words.has(&word.stem) || !described.kind?.is("lights") || described.phrase.all {
        return None;
    }
    let room = match &described.areas()[..] {
        [] if described.places.is_empty() && !described.phrase.everywhere => situation.area?.clone(),
        [room] => room.clone(),
        _ => return None,
    };
    let is_there =
        |light: &&Entity| nature::room(light, home) == Some(&room) && !light.is_group() && home.opener(light).is_none();
    let all = home.exposed("light").chain(home.exposed("switch")).filter(is_there);
    let mut lights: Vec<_> = all.filter(|light| nature::of(light, home).role == Role::Light).collect();
    (prefer(&mut lights, |light| light.has_word(&word.stem)) || keep_main(&mut lights, situation)).then_some(lights)
}

/// Of one room's lights, keeps the fitting that lights it, and returns whether there is such a one.
pub(crate) fn keep_main(lights: &mut Vec<&Entity>, situation: &Situation) -> bool {
    let home = situation.home;
    let is_lamp = |light: &Entity| kind_named("lamp").is_some_and(|lamps| lamps.is_name_of(light, home));
    // "Hall Light", or "Ivy's Light" in Ivy's Room.
    let is_rooms_own = |light: &Entity| {
        let room = nature::room(light, home).and_then(|area| home.area(area)).map(|area| words::stems(&area.name));
        let own =
            nature::of(light, home).core.iter().filter(|word| !room.as_ref().is_some_and(|room| room.contains(word)));
        own.eq(["light"])
    };
    let has = |light: &Entity, term| light.spoken.iter().any(|name| super::things::contains(name, term));
    let by_name =
        THINGS.names.main_lights.iter().any(|term| prefer(lights, |light| has(light, term) && !is_lamp(light)));
    by_name || prefer(lights, is_rooms_own)
}
