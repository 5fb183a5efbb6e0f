//! Matches a whole sentence against the templates of `en.toml`. `a/b` is either word, `<part>` is any form of that
//! entry of `[parts]`, `?` makes either optional, and `{slot}` takes the words that its reader accepts.

use std::{
    collections::HashMap,
    sync::{LazyLock, OnceLock},
};

use serde::Deserialize;

use crate::{
    home::words::Word,
    language::english::{self, Phrases},
};

/// No slot takes more words.
const LONGEST_SLOT: usize = 12;
/// So few are tried faster than they are looked up.
const MOST_UNINDEXED: usize = 3;

static PARTS: LazyLock<HashMap<String, Templates>> = LazyLock::new(|| english::table("parts"));

/// Written with commas between them.
#[derive(Deserialize)]
#[serde(from = "Phrases")]
pub(crate) struct Templates {
    all: Vec<Vec<Element>>,
    index: OnceLock<Index>,
}

/// Which templates are worth trying on a sentence, by a word that each must find in it.
#[derive(Default)]
struct Index {
    by_word: HashMap<String, Vec<usize>>,
    /// Those that are only slots.
    always: Vec<usize>,
}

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
        let all = written.iter().map(|template| template.split_whitespace().map(element).collect()).collect();
        Self { all, index: OnceLock::new() }
    }
}

impl Templates {
    /// The first template that fits one of these ways to cut a sentence.
    pub(crate) fn fit<'a>(&'a self, shapes: &[&'a [Word]], suits: Suits) -> Option<Slots<'a>> {
        let fits = |template: &'a Vec<Element>| shapes.iter().find_map(|shape| fit(template, shape, suits));
        if self.all.len() <= MOST_UNINDEXED {
            return self.all.iter().find_map(fits);
        }
        let Index { by_word, always } = self.index.get_or_init(|| self.indexed());
        let words = shapes.iter().copied().flatten();
        let mut tried: Vec<_> = words.filter_map(|word| by_word.get(&word.text)).flatten().chain(always).collect();
        tried.sort_unstable();
        tried.dedup();
        tried.into_iter().find_map(|&at| fits(&self.all[at]))
    }

    fn indexed(&self) -> Index {
        let mut index = Index::default();
        for (at, template) in self.all.iter().enumerate() {
            match needed_words(template) {
                Some(words) => {
                    words.into_iter().for_each(|word| index.by_word.entry(word.into()).or_default().push(at))
                }
                None => index.always.push(at),
            }
        }
        index
    }

    #[cfg(test)]
    pub(crate) fn slots(&self) -> impl Iterator<Item = &str> {
        self.all.iter().flatten().filter_map(Element::slot)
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
            for form in PARTS.get(choice).into_iter().flat_map(|part| &part.all) {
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

/// Words of which a sentence must have one to fit. Of the elements that could give them, longer words are rarer.
fn needed_words(template: &[Element]) -> Option<Vec<&str>> {
    fn of_choice(choice: &String) -> Option<Vec<&str>> {
        let Some(part) = PARTS.get(choice) else { return Some(vec![choice]) };
        Some(part.all.iter().map(|form| needed_words(form)).collect::<Option<Vec<_>>>()?.concat())
    }
    let needed = template.iter().filter(|element| !element.optional && element.slot().is_none());
    let each =
        needed.filter_map(|element| Some(element.choices.iter().map(of_choice).collect::<Option<Vec<_>>>()?.concat()));
    each.max_by_key(|words| words.iter().map(|word| word.len()).min())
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
