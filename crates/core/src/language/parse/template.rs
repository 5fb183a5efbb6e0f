//! Matches a whole sentence against the templates of `en.toml`. `a/b` is either word, `<part>` is any form of that
//! entry of `[parts]`, `?` makes either optional, and `{slot}` takes the words that its reader accepts.

use std::{collections::HashMap, sync::LazyLock};

use serde::Deserialize;

use crate::{
    home::words::Word,
    language::english::{self, Phrases},
};

/// No slot takes more words.
const LONGEST_SLOT: usize = 12;

static PARTS: LazyLock<HashMap<String, Templates>> = LazyLock::new(|| english::table("parts"));

/// Written with commas between them.
#[derive(Deserialize)]
#[serde(from = "Phrases")]
pub(crate) struct Templates(Vec<Vec<Element>>);

struct Element {
    /// The words and parts that may stand here, or the name of a slot in braces.
    choices: Vec<String>,
    optional: bool,
}

/// The words that each slot took.
pub(crate) struct Slots<'a>(Vec<(&'a str, &'a [Word])>);

/// Whether these words may fill the slot of this name.
type Suits<'a> = &'a dyn Fn(&str, &[Word]) -> bool;

impl From<Phrases> for Templates {
    fn from(written: Phrases) -> Self {
        let element = |element: &str| Element {
            choices: element.trim_end_matches('?').split('/').map(Into::into).collect(),
            optional: element.ends_with('?'),
        };
        Self(written.iter().map(|template| template.split_whitespace().map(element).collect()).collect())
    }
}

impl Templates {
    /// The first template that fits one of these ways to cut a sentence.
    pub(crate) fn fit<'a>(&'a self, shapes: &[&'a [Word]], suits: Suits) -> Option<Slots<'a>> {
        self.0.iter().find_map(|template| shapes.iter().find_map(|shape| fit(template, shape, suits)))
    }

    #[cfg(test)]
    pub(crate) fn slots(&self) -> impl Iterator<Item = &str> {
        self.0.iter().flatten().filter_map(Element::slot)
    }
}

impl<'a> Slots<'a> {
    pub(crate) fn get(&self, slot: &str) -> Option<&'a [Word]> {
        self.0.iter().find(|(name, _)| *name == slot).map(|(_, words)| *words)
    }

    /// The words of whichever of these slots was filled.
    pub(crate) fn any(&self, slots: &[&str]) -> Option<&'a [Word]> {
        slots.iter().find_map(|slot| self.get(slot))
    }
}

impl Element {
    fn slot(&self) -> Option<&str> {
        self.choices.first().map(String::as_str).filter(|choice| choice.starts_with('{'))
    }

    /// What may be left of `words` after this element, which is no slot.
    fn leaves<'w>(&self, words: &'w [Word]) -> Vec<&'w [Word]> {
        let mut left = Vec::new();
        for choice in &self.choices {
            if !choice.starts_with('<') {
                left.extend(words.split_first().filter(|(word, _)| word.text == *choice).map(|(_, rest)| rest));
                continue;
            }
            for form in PARTS.get(choice).into_iter().flat_map(|part| &part.0) {
                let Some((first, others)) = form.split_first() else { continue };
                left.extend(others.iter().fold(first.leaves(words), |rests, element| {
                    rests.into_iter().flat_map(|rest| element.leaves(rest)).collect()
                }));
            }
        }
        left.extend(self.optional.then_some(words));
        left
    }
}

fn fit<'a>(template: &'a [Element], words: &'a [Word], suits: Suits) -> Option<Slots<'a>> {
    let Some((element, rest)) = template.split_first() else { return words.is_empty().then(|| Slots(Vec::new())) };
    let Some(name) = element.slot() else {
        return element.leaves(words).into_iter().find_map(|words| fit(rest, words, suits));
    };
    let taken = (1..=words.len().min(LONGEST_SLOT)).find_map(|length| {
        let mut slots = fit(rest, &words[length..], suits).filter(|_| suits(name, &words[..length]))?;
        slots.0.push((name, &words[..length]));
        Some(slots)
    });
    taken.or_else(|| fit(rest, words, suits).filter(|_| element.optional))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_part_that_is_named_is_there() {
        let file = include_str!("../en.toml");
        let (before, proposals) = file.split_once("\n[proposals]").unwrap();
        let lines = before.lines().chain(proposals.split_once("\n# ----").unwrap().1.lines());
        let part = regex::Regex::new("<[a-z-]+>").unwrap();
        for name in lines.filter(|line| !line.trim_start().starts_with('#')).flat_map(|line| part.find_iter(line)) {
            assert!(PARTS.contains_key(name.as_str()), "{}", name.as_str());
        }
        assert_eq!(PARTS.values().flat_map(Templates::slots).next(), None, "a part has no slots");
    }
}
