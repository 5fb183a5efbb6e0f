//! Sentences that add to a list, or take from it. The item is the speaker's own words, as they were written.

use crate::{
    home::{Entity, words::Word},
    language::{
        Focus, Read, Situation,
        english::{EN, Phrases},
        ground::resolve::{Wanted, resolve_described},
        parse::{
            aside::is_order,
            command::Command,
            description::{Description, Phrase},
            paraphrase::is_item,
            sentence::{is_question, quote},
        },
    },
    plan::{Action, Call, Query, Rejection},
};

const ADD: &str = "todo.add_item";
const REMOVE: &str = "todo.remove_item";

/// Each verb, with the words that may lead to the list, and its service.
fn edits() -> [(&'static Phrases, &'static Phrases, &'static str); 3] {
    [
        (&EN.lists.add, &EN.lists.add_links, "add_item"),
        (&EN.lists.remove, &EN.lists.remove_links, "remove_item"),
        (&EN.lists.complete, &EN.lists.complete_links, "update_item"),
    ]
}

pub(crate) fn read(text: &str, words: &[Word], situation: &Situation) -> Option<Read<Command>> {
    let mut failure = None;
    let edits = edits().into_iter().filter_map(|(verbs, links, service)| Some((verbs.strip(words)?, links, service)));
    for (rest, links, service) in edits {
        for (item, list) in links.splits(rest).filter(|(item, _)| !item.is_empty()) {
            let found = find(list, situation).map(|found| found.map(|list| (list, None)));
            let with_afterthought = || afterthought(list, situation).map(|(list, more)| Ok((list, Some(more))));
            match if matches!(found, Some(Ok(_))) { found } else { with_afterthought().or(found) } {
                Some(Ok((list, more))) => {
                    let call = Call::on(&list.id, service);
                    let call = if service == "update_item" { call.with("status", "completed") } else { call };
                    let mut all = referred_to(item, situation).unwrap_or_else(|| items(text, corrected(item)));
                    if let Some(Afterthought { items: more, corrects }) = more {
                        all.truncate(all.len().saturating_sub(usize::from(corrects)));
                        all.extend(items(text, more));
                    }
                    let calls = all.into_iter().map(|item| call.clone().with("item", item)).collect();
                    return Some(command(calls).ok_or(Rejection::NotUnderstood));
                }
                Some(Err(rejection)) if failure.as_ref().is_none_or(Rejection::is_doubt) => failure = Some(rejection),
                _ => {}
            }
        }
    }

    failure.map(Err)
}

/// Items that follow the list's name: "… to the list, and eggs", "… to the list, no, pasta".
struct Afterthought<'w> {
    items: &'w [Word],
    /// They take the place of the last item.
    corrects: bool,
}

fn afterthought<'a, 'w>(words: &'w [Word], situation: &Situation<'a>) -> Option<(&'a Entity, Afterthought<'w>)> {
    (1..words.len()).find_map(|at| {
        let (name, rest) = words.split_at(at);
        let corrected = EN.lists.instead.strip_all(rest);
        let corrects = corrected.len() < rest.len();
        let items = if corrects { corrected } else { EN.lists.more_items.strip(rest)? };
        let items = EN.lists.after_correction.strip_all_from_end(EN.lists.as_well.strip_all_from_end(items));
        let list = find(name, situation)?.ok()?;
        (is_item(items) && !is_request(items, situation)).then_some((list, Afterthought { items, corrects }))
    })
}

fn is_request(words: &[Word], situation: &Situation) -> bool {
    is_order(words) || is_question(words) || words.iter().any(|word| situation.home.names.place(&word.stem()).is_some())
}

/// "And ham" or "take that off", just after something was added.
pub(crate) fn follow_up(text: &str, words: &[Word], situation: &Situation) -> Option<Command> {
    let removals = &situation.focus.first()?.restoring;
    let last = Call { service: ADD.into(), ..removals.last().filter(|call| call.service == REMOVE)?.clone() };
    let words = EN.control.before_undo.strip_all(words);
    let removed = EN.lists.remove.strip(words).and_then(|rest| EN.lists.that_item.strip(rest));
    if removed.is_some_and(|rest| rest.is_empty() || EN.lists.away.is(rest)) {
        return command(removals.clone());
    }
    let more = EN.lists.more_items.strip(words).or(EN.lists.as_well.strip_end(words).map(|_| words))?;
    let more = EN.lists.as_well.strip_all_from_end(more);
    let calls = items(text, more).into_iter().map(|item| last.clone().with("item", item));
    command(calls.collect()).filter(|_| is_item(more) && !is_request(more, situation))
}

fn command(calls: Vec<Call>) -> Option<Command> {
    let added = calls.iter().filter(|call| call.service == ADD);
    let restoring = added.map(|call| Call { service: REMOVE.into(), ..call.clone() }).collect();
    let steps: Vec<_> = calls.into_iter().map(|call| Action::Call(call).into()).collect();
    (!steps.is_empty()).then_some(Command { steps, focus: Some(Focus { restoring, ..Focus::other() }) })
}

/// "That" is what was just added, and never an item itself.
fn referred_to(item: &[Word], situation: &Situation) -> Option<Vec<String>> {
    let added = situation.focus.iter().take(1).flat_map(|focus| &focus.restoring);
    EN.lists
        .that_item
        .is(item)
        .then(|| added.filter_map(|call| Some(call.data.get("item")?.as_str()?.into())).collect())
}

/// "Milk, no, oat milk"
fn corrected(item: &[Word]) -> &[Word] {
    let last = EN.lists.corrections.splits(item).rfind(|(before, after)| !before.is_empty() && !after.is_empty());
    last.map_or(item, |(_, after)| after)
}

/// "Eggs, milk and bread" are three items. A set phrase is one, and so is anything long enough to be a task.
fn items(text: &str, words: &[Word]) -> Vec<String> {
    let without_some = |words: &[Word]| {
        quote(text, EN.lists.before_item.strip(words).filter(|rest| !rest.is_empty()).unwrap_or(words))
    };
    let comma_between = |a: &Word, b: &Word| text.get(a.span.end..b.span.start).is_some_and(|gap| gap.contains(','));
    let runs = words.split(|word| EN.common.and.has(&word.text) && word.span.len() == 3);
    let parts: Vec<_> = runs.flat_map(|run| run.chunk_by(|a, b| !comma_between(a, b))).collect();
    let is_short = |part: &&[Word]| {
        EN.common.articles.strip_all(part).len() <= 3
            && !EN.common.articles.within(&part[1..])
            && (part.len() < 3 || is_item(part) && !is_order(part))
    };
    match parts.len() > 1 && parts.iter().all(is_short) && EN.common.and.within(words) && !EN.lists.pairs.within(words)
    {
        true => parts.into_iter().map(without_some).collect(),
        false => vec![without_some(words)],
    }
}

/// "Is milk on the list?", "how many things are on it?"
pub(crate) fn ask(text: &str, words: &[Word], situation: &Situation) -> Option<Read<Query>> {
    if EN.lists.what_to_buy.is(words) {
        return Some(find(&EN.lists.shopping_list.words(), situation)?.map(|list| Query::List(list.id.clone())));
    }
    let (about, list) =
        EN.common.on_or_in.splits(words).rev().find_map(|(about, list)| Some((about, find(list, situation)?.ok()?)))?;
    let about = EN.lists.before_asked_item.strip_all(about);
    let about = EN.lists.after_asked_item.strip_end(about).unwrap_or(about);
    let is_general = about.is_empty() || EN.lists.asks_for_all.strip(about).is_some();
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
    let bare = EN.common.list.is(EN.common.articles.strip_all(words));
    let fits = |list: &Entity| EN.lists.shopping.iter().any(|word| list.has_word(word)) == bare;
    let found = resolve_described(&described, Wanted { prefer: Some(&fits), ..Wanted::any_of(&["todo"]) }, situation);
    let about_list = found.is_ok() || described.kind.is_some_and(|kind| kind.plural() == "lists");
    about_list.then(|| match found?.as_slice() {
        [list] => Ok(*list),
        several => Err(Rejection::Ambiguous { choices: crate::language::ground::resolve::ids(several) }),
    })
}
