//! What each word and set phrase means, from `[senses]`. A word that is not there is a noun.

use std::{
    collections::{BTreeMap, HashMap},
    sync::LazyLock,
};

use serde::de::{
    Deserialize,
    value::{Error, StrDeserializer},
};

use super::Phrases;
use crate::{
    home::{Scale, words::Word},
    language::parse::tag::{Tag, Unit, Verb},
    plan::colour,
};

/// Of a phrase's senses, the one whose class comes first here is tried first.
#[rustfmt::skip]
const CLASSES: [&str; 18] = [
    "verb", "raise", "lower", "particle", "more", "less", "too_little", "too_much", "property", "unit", "level", "step",
    "white", "state", "ask", "most", "least", "other",
];

static SENSES: LazyLock<HashMap<String, BTreeMap<String, Phrases>>> = LazyLock::new(|| super::table("senses"));

fn tag(class: &str, key: &'static str) -> Option<Tag> {
    fn named<T: Deserialize<'static>>(key: &str) -> Option<T> {
        T::deserialize(StrDeserializer::<Error>::new(key)).ok()
    }
    let sign = if matches!(class, "raise" | "more" | "too_little" | "most") { 1 } else { -1 };
    Some(match (class, key) {
        ("verb", _) => Tag::Verb(named(key)?),
        ("raise" | "lower", "any") => Tag::Verb(Verb::Adjust(None, sign)),
        ("raise" | "lower", _) => Tag::Verb(Verb::Adjust(Some(named(key)?), sign)),
        ("more" | "less", _) => Tag::Comparative(named(key)?, sign),
        ("too_little" | "too_much", _) => Tag::Feeling(named(key)?, sign),
        ("most" | "least", _) => Tag::Most(named(key)?, sign),
        ("particle", _) => Tag::Particle(named(key)?),
        ("property", _) => Tag::Property(named(key)?),
        ("unit", "percent") => Tag::Unit(Unit::Percent),
        ("unit", "kelvin") => Tag::Unit(Unit::Kelvin),
        ("unit", "degrees") => Tag::Unit(Unit::Degrees(None)),
        ("unit", "celsius") => Tag::Unit(Unit::Degrees(Some(Scale::Celsius))),
        ("unit", "fahrenheit") => Tag::Unit(Unit::Degrees(Some(Scale::Fahrenheit))),
        ("level", _) => Tag::Level(key.parse().ok()?),
        ("step", _) => Tag::Degree(key.parse::<f64>().ok()? / 100.0),
        ("white", _) => Tag::White(key.parse().ok()?),
        ("state", _) => Tag::State(key),
        ("ask", _) => Tag::Ask(named(key)?),
        ("preposition", _) => Tag::Preposition(named(key)?),
        ("other", "above") => Tag::Compare(1),
        ("other", "below") => Tag::Compare(-1),
        ("other", "everyone" | "anyone") => Tag::Person(key == "everyone"),
        ("other", _) => named(key)?,
        _ => return None,
    })
}

type Index = HashMap<&'static str, Vec<(Vec<&'static str>, Tag)>>;

/// By first word, with the longest phrases first.
static INDEX: LazyLock<Index> = LazyLock::new(|| {
    let mut classes: Vec<_> = SENSES.iter().collect();
    classes.sort_by_key(|(class, _)| CLASSES.iter().position(|own| own == class).unwrap_or(CLASSES.len()));
    let mut index = Index::new();
    let mut add = |phrase: &'static str, tag| {
        let parts: Vec<_> = phrase.split(' ').collect();
        index.entry(parts[0]).or_default().push((parts, tag));
    };
    for (class, senses) in classes {
        for (key, phrases) in senses {
            let tag = tag(class, key).expect("a test reads it");
            phrases.iter().for_each(|phrase| add(phrase, tag));
        }
    }
    colour::NAMES.iter().for_each(|&(name, rgb)| add(name, Tag::Colour(rgb)));
    // These three say the least, so "its" and "rather" are first taken for something else.
    let is_slight = |tag: &Tag| matches!(tag, Tag::Article | Tag::Too | Tag::Filler);
    for senses in index.values_mut() {
        senses.sort_by_key(|(parts, tag)| (std::cmp::Reverse(parts.len()), is_slight(tag)));
    }
    index
});

/// Each sense that the start of `words` can have, with its length; the longest first.
pub(crate) fn senses(words: &[Word]) -> impl Iterator<Item = (Tag, usize)> {
    let candidates = words.first().and_then(|word| INDEX.get(word.text.as_str())).into_iter().flatten();
    let fits = |parts: &[&str]| words.iter().take(parts.len()).map(|word| word.text.as_str()).eq(parts.iter().copied());
    candidates.filter(move |(parts, _)| fits(parts)).map(|(parts, tag)| (*tag, parts.len()))
}

pub(crate) fn is_known(word: &str) -> bool {
    INDEX.contains_key(word)
}
