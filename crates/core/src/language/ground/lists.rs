//! Sentences that add to a list, or take from it. The item is the speaker's own words, as they were written.

use super::resolve::{Wanted, resolve_described};
use crate::language::{
    Read, Situation,
    english::{ARTICLES, Phrases},
    parse::{
        description::{Description, Phrase},
        sentence::quote,
    },
};
use crate::{
    home::{Entity, words::Word},
    plan::{Call, Query, Rejection},
};

/// Each verb, with the words that may lead to the list, and its service.
const EDITS: [(Phrases, Phrases, &str); 3] = [
    (
        Phrases("add, put, append, write, write down, jot down, stick, pop, throw, chuck, include, note down"),
        Phrases("to, on, onto, in, into"),
        "add_item",
    ),
    (Phrases("remove, delete, take, erase, drop"), Phrases("from, off, off of, off from, on, in"), "remove_item"),
    (
        Phrases("check off, check, tick off, tick, cross off, cross out, cross, complete, mark"),
        Phrases(
            "from, off, off of, off from, off on, on, in, as done on, as done in, as complete on, as completed on, done on, as bought on",
        ),
        "update_item",
    ),
];

const PAIRS: Phrases = Phrases(
    "mac and cheese, macaroni and cheese, salt and vinegar, half and half, fish and chips, sweet and sour, gin and tonic, \
     pork and beans, cheese and onion, black and white, wash and fold",
);

pub(crate) fn read(text: &str, words: &[Word], situation: &Situation) -> Option<Read<Vec<Call>>> {
    let (rest, links, service) =
        EDITS.iter().find_map(|(verbs, links, service)| Some((verbs.strip(words)?, links, service)))?;
    let mut failure = None;
    for (item, list) in links.splits(rest).filter(|(item, _)| !item.is_empty()) {
        match find(list, situation) {
            Some(Ok(list)) => {
                let call = Call::on(&list.id, service);
                let call = if *service == "update_item" { call.with("status", "completed") } else { call };
                return Some(Ok(items(text, item).into_iter().map(|item| call.clone().with("item", item)).collect()));
            }
            Some(Err(rejection)) if failure.as_ref().is_none_or(Rejection::is_doubt) => failure = Some(rejection),
            _ => {}
        }
    }
    failure.map(Err)
}

/// "Eggs, milk and bread" are three items. A set phrase is one, and so is anything long enough to be a task.
fn items(text: &str, words: &[Word]) -> Vec<String> {
    let without_some = |words: &[Word]| {
        quote(text, Phrases("some, add").strip(words).filter(|rest| !rest.is_empty()).unwrap_or(words))
    };
    let comma_between = |a: &Word, b: &Word| text.get(a.span.end..b.span.start).is_some_and(|gap| gap.contains(','));
    let runs = words.split(|word| word.text == "and" && word.span.len() == 3);
    let parts: Vec<_> = runs.flat_map(|run| run.chunk_by(|a, b| !comma_between(a, b))).collect();
    let is_short = |part: &&[Word]| ARTICLES.strip_all(part).len() <= 2 && !ARTICLES.within(&part[1..]);
    match parts.len() > 1 && parts.iter().all(is_short) && Phrases("and").within(words) && !PAIRS.within(words) {
        true => parts.into_iter().map(without_some).collect(),
        false => vec![without_some(words)],
    }
}

/// "Is milk on the list?", "how many things are on it?"
pub(crate) fn ask(text: &str, words: &[Word], situation: &Situation) -> Option<Read<Query>> {
    if Phrases("what do i need to buy, what do we need to buy, what do we need, what do i need from the store, what do we need from the shop").is(words) {
        return Some(find(&crate::home::words::split("shopping list"), situation)?.map(|list| Query::List(list.id.clone())));
    }
    let (about, list) =
        Phrases("on, in").splits(words).rev().find_map(|(about, list)| Some((about, find(list, situation)?.ok()?)))?;
    let about = Phrases("is, are, there, any, do, we, i, have, got, did, put, add").strip_all(about);
    let about = Phrases("is, are, already, still").strip_end(about).unwrap_or(about);
    let is_general = about.is_empty()
        || Phrases("what, whats, which, how many, how much, anything, something, things, items").strip(about).is_some();
    Some(Ok(if is_general {
        Query::List(list.id.clone())
    } else {
        Query::ListHas(list.id.clone(), quote(text, about))
    }))
}

/// `None` if the words are not about a list at all.
fn find<'a>(words: &[Word], situation: &Situation<'a>) -> Option<Read<&'a Entity>> {
    let phrase = Phrase::of(words);
    let described = Description::new(&phrase, situation.home);
    // "The list" is the shopping list, and "my to-do list" is not.
    let bare = Phrases("list").is(ARTICLES.strip_all(words));
    let fits = |list: &Entity| (list.has_word("shopping") || list.has_word("grocery")) == bare;
    let found = resolve_described(&described, Wanted { prefer: Some(&fits), ..Wanted::any_of(&["todo"]) }, situation);
    let about_list = found.is_ok() || described.kind.is_some_and(|kind| kind.plural() == "lists");
    about_list.then(|| match found?.as_slice() {
        [list] => Ok(*list),
        several => Err(Rejection::Ambiguous { choices: super::resolve::ids(several) }),
    })
}
