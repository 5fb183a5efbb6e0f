//! Sentences that add to a list, or take from it. The item is the speaker's own words, as they were written.

mod ask;
mod find;
mod follow_up;
mod implied;
mod items;

pub(crate) use ask::{about_another, ask};
pub(crate) use implied::{guess, with_its_reason};
pub(crate) use items::is_goods;

use super::{aside::is_order, command::Command, paraphrase::is_item, sentence::is_question};
use crate::{
    home::{Entity, words::Word},
    language::{
        Focus, Read, Situation,
        english::{self, EN, Phrases},
    },
    plan::{self, Action, Call, Missing, Rejection},
};
use find::{Purpose, find};
use items::items;

#[derive(Debug, Clone, Copy, PartialEq)]
enum Edit {
    Add,
    Remove,
    Complete,
    Restore,
}

impl Edit {
    fn call(self, lists: &[&Entity]) -> Call {
        let (service, status) = match self {
            Self::Add => ("add_item", None),
            Self::Remove => ("remove_item", None),
            Self::Complete => ("update_item", Some("completed")),
            Self::Restore => ("update_item", Some("needs_action")),
        };
        let entities = lists.iter().map(|list| list.id.clone()).collect();
        let call = Call { service: format!("todo.{service}"), entities, data: Default::default() };
        status.into_iter().fold(call, |call, status| call.with("status", status))
    }

    fn of_each(self, items: Vec<String>, lists: &[&Entity]) -> Read<Command> {
        command(items.into_iter().map(|item| self.call(lists).with("item", item)).collect())
    }
}

/// Each verb, with the words that may lead to the list.
fn edits() -> [(&'static Phrases, &'static Phrases, Edit); 4] {
    [
        (&EN.lists.add, &EN.lists.add_links, Edit::Add),
        (&EN.lists.remove, &EN.lists.remove_links, Edit::Remove),
        (&EN.lists.complete, &EN.lists.complete_links, Edit::Complete),
        (&EN.lists.restore, &EN.lists.complete_links, Edit::Restore),
    ]
}

pub(crate) fn read(text: &str, words: &[Word], situation: &Situation) -> Option<Read<Command>> {
    clear(words, situation)
        .or_else(|| list_then_item(text, words, situation))
        .or_else(|| item_then_list(text, words, situation))
        .or_else(|| follow_up::follow_up(text, words, situation))
        .or_else(|| implied::read(text, words, situation))
}

/// "Add milk to the list"
fn item_then_list(text: &str, words: &[Word], situation: &Situation) -> Option<Read<Command>> {
    let mut failure = None;
    let edits = edits().into_iter().filter_map(|(verbs, links, edit)| Some((verbs.strip(words)?, links, edit)));
    for (rest, links, edit) in edits {
        for (item, list) in links.splits(rest).filter(|(item, list)| !item.is_empty() && !list.is_empty()) {
            let item = EN.lists.beside_item.strip_all_from_end(item);
            let purpose = if edit == Edit::Add { Purpose::of(item) } else { Purpose::Any };
            let named = |words| match edit {
                Edit::Add => find(words, purpose, situation).map(|found| found.map(|list| vec![list])),
                _ => find::to_search(words, situation),
            };
            let found = named(list).map(|found| found.map(|lists| (lists, None)));
            let with_afterthought = || {
                let (name, more) =
                    afterthought(list, situation).find(|(name, _)| matches!(named(name), Some(Ok(_))))?;
                Some(named(name)?.map(|lists| (lists, Some(more))))
            };
            match if matches!(found, Some(Ok(_))) { found } else { with_afterthought().or(found) } {
                // "Add milk to my to do list" must not be parted at its second "to".
                Some(Ok(_)) if EN.common.the_or_my.strip_end(item).is_some() => {}
                Some(Ok(_)) if EN.lists.some_item.is(item) && follow_up::referred_to(item, situation).is_none() => {
                    let which = Rejection::Because("Say which item, as in: take milk off the list.");
                    return Some(Err(if edit == Edit::Add { Rejection::Missing(Missing::Item) } else { which }));
                }
                Some(Ok((lists, more))) => {
                    let mut all = follow_up::referred_to(item, situation).unwrap_or_else(|| items(text, item));
                    if let Some(Afterthought { items: more, corrects }) = more {
                        all.truncate(all.len().saturating_sub(usize::from(corrects)));
                        all.extend(items(text, more));
                    }
                    return Some(edit.of_each(all, &lists));
                }
                Some(Err(rejection)) if failure.as_ref().is_none_or(Rejection::is_doubt) => failure = Some(rejection),
                _ => {}
            }
        }
    }
    failure.map(Err)
}

/// "Add to the list: milk", "on the shopping list, put milk", and the answer to "what should I add?".
fn list_then_item(text: &str, words: &[Word], situation: &Situation) -> Option<Read<Command>> {
    let after_verb = EN.lists.add.strip(words).map(|rest| EN.lists.some_item.strip_all(rest));
    let named = EN.lists.add_links.strip(after_verb.unwrap_or(words)).or(after_verb.is_none().then_some(words))?;
    let (_, rest) = EN.lists.nouns.splits(named).next()?;
    let item = if after_verb.is_some() { rest } else { EN.lists.add.strip(super::sentence::opened(rest))? };
    let list = find(&named[..named.len() - rest.len()], Purpose::of(item), situation)?.ok()?;
    match item {
        [] => Some(Err(Rejection::Missing(Missing::Item))),
        _ if items::are_plain(text, item) || (items::is_task(item) && !find::is_for_shopping(list)) => {
            Some(Edit::Add.of_each(items(text, item), &[list])).filter(|_| !is_a_command(item, situation))
        }
        _ => None,
    }
}

/// "Clear the shopping list", "delete the ticked items"
fn clear(words: &[Word], situation: &Situation) -> Option<Read<Command>> {
    let all = EN.lists.clear.strip(words);
    let rest = all.or_else(|| EN.lists.remove.strip(words))?;
    let rest = EN.lists.after_clear.strip_all_from_end(rest);
    let what = |words: &[Word]| EN.lists.before_cleared.remove_from(words);
    let part = EN.lists.remove_links.splits(rest).chain([(rest, &[][..])]).find_map(|(part, list)| {
        let is_ticked = EN.lists.ticked.spans(&what(part));
        let is_all = EN.lists.every_item.is(part) && !list.is_empty();
        let list = if list.is_empty() { &EN.common.list.words() } else { list };
        let service = if is_ticked { plan::items::REMOVE_COMPLETED } else { plan::items::REMOVE_ALL };
        Some((service, (is_ticked || is_all).then(|| find(list, Purpose::Any, situation))??))
    });
    let whole = || match EN.lists.whole.remove_from(rest) {
        _ if EN.lists.that_list.is(rest) => find::spoken_of(situation).filter(|_| EN.lists.empty.starts(words)).map(Ok),
        name if all.is_some() && !EN.lists.remove_links.within(&name) => find(&name, Purpose::Any, situation),
        _ => None,
    };
    let (service, list) = part.or_else(|| Some((plan::items::REMOVE_ALL, whole()?)))?;
    Some(Ok(Command {
        steps: vec![Action::Call(Call::on(&list.ok()?.id, service)).into()],
        focus: Some(Focus::other()),
    }))
}

/// Items that follow the list's name: "… to the list, and eggs", "… to the list, no, pasta".
struct Afterthought<'w> {
    items: &'w [Word],
    /// They take the place of the last item.
    corrects: bool,
}

/// Each way to part the words into a name and an afterthought.
fn afterthought<'w>(words: &'w [Word], situation: &Situation) -> impl Iterator<Item = (&'w [Word], Afterthought<'w>)> {
    (1..words.len()).filter_map(move |at| {
        let (name, rest) = words.split_at(at);
        let corrected = EN.lists.instead.strip_all(rest);
        let corrects = corrected.len() < rest.len();
        let items = if corrects { corrected } else { EN.lists.more_items.strip(rest)? };
        let items = EN.lists.after_correction.strip_all_from_end(EN.lists.as_well.strip_all_from_end(items));
        (is_item(items) && !is_request(items, situation)).then_some((name, Afterthought { items, corrects }))
    })
}

/// Whether what might be an item is more likely about the home.
fn is_request(words: &[Word], situation: &Situation) -> bool {
    let is_place = |word: &Word| situation.home.names.place(&word.stem()).is_some();
    let ends_in_a_device = words.last().is_some_and(|word| english::kind_named(&word.text).is_some());
    let is_about_the_home = is_order(words) || words.iter().any(is_place) || ends_in_a_device;
    is_question(words) || is_about_the_home && (!is_goods(words) || is_a_command(words, situation))
}

pub(super) fn is_a_command(words: &[Word], situation: &Situation) -> bool {
    is_order(words) && super::command::read(words, situation).is_ok()
}

/// Whether `first` is only the start of "add rice and water to the list".
pub(crate) fn goes_on(first: &[Word], rest: &[Word]) -> bool {
    let is_edit = |words: &[Word]| edits().iter().any(|(verbs, ..)| verbs.starts(words));
    EN.sentence.editing_verbs.starts(first)
        && !EN.lists.names.within(first)
        && EN.lists.names.within(rest)
        && !is_edit(rest)
        && !is_question(rest)
}

fn command(calls: Vec<Call>) -> Read<Command> {
    let restoring = calls.iter().flat_map(Call::list_undo).collect();
    let steps: Vec<_> = calls.iter().map(|call| Action::Call(call.clone()).into()).collect();
    let focus = Some(Focus { restoring, edits: calls, ..Focus::other() });
    (!steps.is_empty()).then_some(Command { steps, focus }).ok_or(Rejection::NotUnderstood)
}
