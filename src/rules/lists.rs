//! Sentences that add to a list, or take from it. The item is the speaker's own words, as they were written.

use super::{
    Read, Situation,
    description::{Description, Phrase},
    english::{ARTICLES, Phrases},
    resolve::{Wanted, resolve_described},
    sentence::quote,
};
use crate::{
    home::{Entity, words::Word},
    plan::{Call, Rejection},
};

/// Each verb, with the words that may lead to the list, and its service.
const EDITS: [(Phrases, Phrases, &str); 3] = [
    (
        Phrases("add, put, append, write, write down, stick, include, note down"),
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

pub(super) fn read(text: &str, words: &[Word], situation: &Situation) -> Option<Read<Call>> {
    let (rest, links, service) =
        EDITS.iter().find_map(|(verbs, links, service)| Some((verbs.strip(words)?, links, service)))?;
    let mut failure = None;
    for (item, list) in links.splits(rest).filter(|(item, _)| !item.is_empty()) {
        match find(list, situation) {
            Some(Ok(list)) => {
                let item = quote(text, Phrases("some").strip(item).filter(|item| !item.is_empty()).unwrap_or(item));
                let call = Call::on(&list.id, service).with("item", item);
                return Some(Ok(if *service == "update_item" { call.with("status", "completed") } else { call }));
            }
            Some(Err(rejection)) if failure.as_ref().is_none_or(Rejection::is_doubt) => failure = Some(rejection),
            _ => {}
        }
    }
    failure.map(Err)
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
