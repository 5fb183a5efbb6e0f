//! Which list is meant. One that is not named is chosen by what the item is, and by what was just spoken of.

use super::items::{is_goods, is_task};
use crate::{
    home::{Entity, words::Word},
    language::{
        Read, Situation,
        english::{EN, Phrases},
        ground::resolve::{Wanted, ids, prefer, resolve_described},
        parse::description::{Description, Phrase},
    },
    plan::{Query, Rejection},
};

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Purpose {
    Shopping,
    Tasks,
    Any,
}

impl Purpose {
    pub(super) fn of(item: &[Word]) -> Self {
        match () {
            () if is_task(item) => Self::Tasks,
            () if is_goods(item) => Self::Shopping,
            () => Self::Any,
        }
    }
}

fn is_called(list: &Entity, words: &Phrases) -> bool {
    words.iter().any(|name| crate::home::words::stems(name).iter().all(|word| list.has_word(word)))
}

pub(super) fn is_for_shopping(list: &Entity) -> bool {
    is_called(list, &EN.lists.shopping)
}

/// The list that the last turn read or changed.
pub(super) fn spoken_of<'a>(situation: &Situation<'a>) -> Option<&'a Entity> {
    let focus = situation.focus.first()?;
    match (focus.query(), focus.edits.last().map(|edit| edit.entities.as_slice())) {
        (Some(Query::List(id) | Query::ListHas(id, _)), _) | (_, Some([id])) => situation.home.entity(id),
        _ => None,
    }
}

/// For a sentence that names no list.
pub(super) fn usual<'a>(purpose: Purpose, situation: &Situation<'a>) -> Read<&'a Entity> {
    let is_for_tasks = |list: &Entity| is_called(list, &EN.lists.tasks);
    let suits = |list: &&Entity| match purpose {
        Purpose::Shopping => !is_for_tasks(list),
        Purpose::Tasks => !is_for_shopping(list),
        Purpose::Any => true,
    };
    match spoken_of(situation).filter(suits) {
        Some(list) if situation.chosen.is_empty() => Ok(list),
        _ => for_purpose(purpose, situation),
    }
}

pub(super) fn for_purpose<'a>(purpose: Purpose, situation: &Situation<'a>) -> Read<&'a Entity> {
    let home = situation.home;
    let (own, other) = match purpose {
        Purpose::Tasks => (&EN.lists.tasks, &EN.lists.shopping),
        _ => (&EN.lists.shopping, &EN.lists.tasks),
    };
    let mut lists: Vec<_> = home.exposed("todo").collect();
    prefer(&mut lists, |list| situation.chosen.contains(&list.id));
    prefer(&mut lists, |list| is_called(list, own));
    prefer(&mut lists, |list| !is_called(list, other));
    // "Shopping List" before "Christmas Shopping", and "To-do" before "Chores".
    let rank = |list: &Entity| {
        let is_just = |name: &str| list.spoken.iter().any(|own| own.join(" ").trim_end_matches(" list") == name);
        own.iter().position(|name| is_just(&crate::home::words::key(name)))
    };
    let best = lists.iter().filter_map(|list| rank(list)).min();
    lists.retain(|list| rank(list) == best);
    match (lists.as_slice(), home.in_domain("todo").first()) {
        ([list], _) => Ok(list),
        ([], Some(hidden)) => Err(Rejection::NotExposed { entity: hidden.id.clone() }),
        ([], None) => Err(Rejection::NoneThere { kind: "lists".into(), area: None }),
        (several, _) => Err(Rejection::Ambiguous { choices: ids(several) }),
    }
}

fn is_bare(words: &[Word]) -> bool {
    EN.common.list.is(EN.lists.before_name.strip_all(EN.lists.after_name.strip_all_from_end(words)))
}

/// `None` if the words are not about a list at all.
pub(super) fn find<'a>(words: &[Word], purpose: Purpose, situation: &Situation<'a>) -> Option<Read<&'a Entity>> {
    let words = EN.common.on_or_in.strip_all(words);
    if is_bare(words) {
        return Some(usual(purpose, situation));
    }
    if words.is_empty() {
        return None;
    }
    if EN.lists.that_list.is(words) {
        return spoken_of(situation).map(Ok);
    }
    let words = EN.lists.after_name.strip_all_from_end(words);
    let name = EN.lists.before_name.strip_all(words);
    let name = EN.common.list.strip_end(name).unwrap_or(name);
    let is_own_name = !name.is_empty()
        && situation.home.exposed("todo").any(|list| name.iter().all(|word| list.has_word(&word.stem())));
    let kinds = [(&EN.lists.shopping, Purpose::Shopping), (&EN.lists.tasks, Purpose::Tasks)];
    let kind = kinds.into_iter().find(|(names, _)| names.is(name)).map(|(_, purpose)| purpose);
    // "To do" alone is also the end of many a sentence.
    let is_a_list = is_own_name || name.len() < words.len();
    if let Some(purpose) = kind.filter(|_| !is_own_name) {
        return is_a_list.then(|| for_purpose(purpose, situation));
    }
    let phrase = Phrase::of(words);
    let described = Description::new(&phrase, situation.home);
    let found = resolve_described(&described, Wanted::any_of(&["todo"]), situation);
    let about_list = found.is_ok() || described.kind.is_some_and(|kind| kind.plural() == "lists");
    match (found.as_deref(), kind) {
        (Ok([list]), _) => Some(Ok(list)),
        (_, Some(purpose)) => Some(for_purpose(purpose, situation)),
        (Ok(several), _) => Some(Err(Rejection::Ambiguous { choices: ids(several) })),
        (Err(rejection), _) => about_list.then(|| Err(rejection.clone())),
    }
}

/// The lists on which an item is to be looked for: the one that is named, or else every one.
pub(super) fn to_search<'a>(words: &[Word], situation: &Situation<'a>) -> Option<Read<Vec<&'a Entity>>> {
    if !words.is_empty() && !is_bare(words) {
        return Some(find(words, Purpose::Any, situation)?.map(|list| vec![list]));
    }
    /// Items can be removed from it and ticked off.
    fn is_open(list: &&Entity) -> bool {
        list.supports(2) && list.supports(4)
    }
    let all: Vec<_> = situation.home.exposed("todo").filter(is_open).collect();
    Some(match spoken_of(situation) {
        None if !all.is_empty() => Ok(all),
        _ => usual(Purpose::Any, situation).map(|list| vec![list]),
    })
}
