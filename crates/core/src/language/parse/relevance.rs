//! Whether a guess has enough to do with what was said. Leaving words out can make a question about the home of any
//! sentence: "how do I make pancakes" has the "do" of a to-do list, and "look up a recipe" an "up".

use super::{
    sentence::trim,
    tag::{self, Tag},
};
use crate::{
    home::words::Word,
    language::{
        Situation,
        english::{self, EN, TABLES},
    },
    plan::{Action, Plan, Query, Step},
};

/// A sentence with more nouns that the home does not know is about them, unless it plainly names a device.
const MOST_STRANGE_NOUNS: usize = 1;

pub(super) fn is_far_fetched(plan: &Plan, words: &[Word], situation: &Situation) -> bool {
    if !plan.steps.iter().all(is_about_a_device) {
        return false;
    }
    let words = trim(words);
    let tags = tag::of_each_word(words, situation);
    let is_plain = |word: &Word| EN.noun.common.has(&word.stem()) || EN.noun.common.has(&word.text);
    let is_a_kind = |word: &Word| english::kind_named(&word.text).is_some() && !is_plain(word);
    let is_named = |word: &Word| is_a_kind(word) || (situation.home.names.has_word(&word.stem()) && !is_plain(word));
    let is_talk = |word: &Word| [&EN.aside.verbs, &EN.aside.subjects].iter().any(|list| list.has(&word.text));
    let is_strange =
        |&(word, tag): &(&Word, &Tag)| *tag == Tag::Noun && !(is_named(word) || is_plain(word) || is_talk(word));
    let strange = words.iter().zip(&tags).filter(is_strange).count();
    let is_felt = tags.iter().any(|tag| matches!(tag, Tag::Property(_) | Tag::Feeling(..) | Tag::Comparative(..)));
    let is_homely = is_felt || words.iter().any(is_named);
    let is_a_name =
        |pair: &[Word]| pair.iter().all(is_named) && situation.home.names.has_pair(&pair[0].stem(), &pair[1].stem());
    let has_a_name = words.windows(2).any(is_a_name);
    if plan.has_effect() {
        return !is_homely && strange > MOST_STRANGE_NOUNS;
    }
    TABLES.beyond.iter().any(|(phrases, _)| phrases.starts(words))
        || (!is_homely && strange > 0)
        || (strange > MOST_STRANGE_NOUNS && !is_felt && !has_a_name && !words.iter().any(is_a_kind))
}

/// Other steps take the speaker's own words, which may be any.
fn is_about_a_device(step: &Step) -> bool {
    match &step.action {
        Action::Call(call) => !matches!(call.domain(), "todo" | "calendar") && call.text("search_query").is_none(),
        Action::Query(query) => {
            matches!(query, Query::Read(_) | Query::Test { .. } | Query::Count(..) | Query::List(_))
        }
        _ => false,
    }
}
