//! A question that the grammar cannot follow, cut down to the device that it names and the state that it asks about:
//! "did the kids go and leave the TV on again?". An answer names its device and changes nothing, so this is safe.

use super::{
    aside::{is_order, things},
    search,
    sentence::{self, is_question, trim},
    tag::{self, Particle, Tag, Unit, Verb},
};
use crate::{
    home::words::Word,
    language::{
        Meaning, Situation,
        english::{EN, TABLES},
    },
};

pub(crate) fn answer(text: &str, words: &[Word], situation: &Situation) -> Option<Meaning> {
    let words = trim(words);
    // The first word is often misheard: "watch the weather".
    if let Some(rest) = words.get(1..).filter(|rest| EN.topics.the_weather.starts(rest)) {
        return sentence::read(text, &[&EN.common.is.words(), rest].concat(), situation).ok();
    }
    let is_asked = is_question(words) || (text.trim_end().ends_with('?') && !is_order(words));
    if !is_asked
        || TABLES.beyond.iter().any(|(phrases, _)| phrases.starts(words))
        || EN.question.not_about_state.within(words)
    {
        return None;
    }
    let things = things(words, situation);
    let (devices, places): (Vec<_>, Vec<_>) = things.iter().partition(|thing| !thing.is_place);
    let in_a_name = |at: usize| things.iter().any(|thing| (thing.at..thing.at + thing.words.len()).contains(&at));
    let tags = tag::of_each_word(words, situation);
    let outside = || (0..words.len()).filter(|&at| !in_a_name(at));
    // "In the attic" limits the question, even where there is no attic.
    let is_elsewhere = EN.common.in_.splits(words).any(|(before, place)| {
        let at = words.len() - EN.common.articles.strip_all(place).len();
        !before.is_empty() && tags.get(at) == Some(&Tag::Noun) && !in_a_name(at)
    });
    let is_property = |tag: Tag| matches!(tag, Tag::Property(_) | Tag::Feeling(..));
    let has_property = outside().any(|at| is_property(tags[at]));
    // A reply is in the home's own scale, and no device has the answer to a sum.
    let is_in_another_scale =
        |tag: &Tag| matches!(tag, Tag::Unit(Unit::Degrees(Some(scale))) if *scale != situation.home.locale.scale);
    let is_a_sum = outside().filter(|&at| matches!(tags[at], Tag::Number(_))).count() > 1;
    if tags.iter().any(is_in_another_scale) || is_a_sum {
        return None;
    }
    if is_elsewhere || places.len() > 1 || (devices.is_empty() && (places.is_empty() || !has_property)) {
        return None;
    }
    let is_state = |at: &usize| match tags[*at] {
        Tag::Particle(Particle::On | Particle::Off) => !matches!(tags.get(at + 1), Some(Tag::Article | Tag::Noun)),
        Tag::State(_) | Tag::Verb(Verb::Open | Verb::Close | Verb::Lock | Verb::Unlock) => true,
        _ => false,
    };
    let pick = |test: &dyn Fn(&usize) -> bool| outside().filter(test).map(|at| words[at].clone()).collect::<Vec<_>>();
    // A denial or a "forget" would turn a yes or no round, so then the state alone is given.
    let is_turned = EN.aside.denials.within(&words[1..]) || EN.question.forgetting.within(words);
    let asked = match has_property {
        true => pick(&|at| is_property(tags[*at])),
        false => pick(&|at| is_state(at) && !is_turned),
    };
    let quantifier = pick(&|at| tags[*at] == Tag::All);
    let place = places.first().map(|place| [&EN.common.in_.words(), place.words].concat()).unwrap_or_default();
    let names = devices.iter().map(|device| device.words).chain(devices.is_empty().then_some(&[][..]));
    let questions = names.take(2).flat_map(|name| {
        let ask = |asked: &[Word]| [&EN.common.is.words(), &quantifier[..], name, &place, asked].concat();
        [Some(ask(&asked)), (!asked.is_empty() && !has_property).then(|| ask(&[]))]
    });
    let only_reads = |meaning: &Meaning| matches!(meaning, Meaning::Do { plan, .. } if search::only_reads(plan));
    questions.flatten().find_map(|question| sentence::read(text, &question, situation).ok().filter(only_reads))
}
