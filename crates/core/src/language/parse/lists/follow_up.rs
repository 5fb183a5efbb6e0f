//! What is said just after a list was changed: "and ham", "no, I meant rice", "take that off".

use super::{
    Edit, command,
    find::{self, Purpose, find},
    is_request,
    items::{are_goods, are_plain, has_grammar, is_task, items},
};
use crate::{
    home::words::Word,
    language::{
        Focus, Read, Situation,
        english::EN,
        parse::{
            command::Command,
            sentence::{quote, trim},
        },
    },
    plan::{Action, Call, Query, items::Fit},
};

pub(crate) fn follow_up(text: &str, words: &[Word], situation: &Situation) -> Option<Read<Command>> {
    let focus = situation.focus.first()?;
    let meant = trim(EN.lists.instead.strip_all(words));
    if let Some(command) = about_the_last(meant, situation) {
        return Some(command);
    }
    let last = focus.edits.last()?;
    let like_last = |items: Vec<String>| items.into_iter().map(|item| last.clone().with("item", item)).collect();
    let are_items = |words: &[Word]| {
        let is_a_task = is_task(words) && find::spoken_of(situation).is_some_and(|list| !find::is_for_shopping(list));
        match is_a_task {
            true => EN.lists.task_verbs.starts(words) && !super::is_a_command(words, situation),
            false => {
                are_plain(text, words)
                    && !is_request(words, situation)
                    && (are_goods(text, words) || !has_grammar(&words[words.len() - 1..]))
            }
        }
    };
    let (meant, wrong) = without_denied(meant, focus);
    if meant.len() < words.len() || EN.lists.after_correction.strip_end(words).is_some() {
        let meant = EN.lists.after_correction.strip_all_from_end(meant);
        let name = EN.lists.add_links.strip_all(without_verb(meant));
        if let Some(Ok(list)) = find(name, Purpose::Any, situation).filter(|_| !name.is_empty()) {
            let moved = focus.edits.iter().map(|edit| Call { entities: vec![list.id.clone()], ..edit.clone() });
            return Some(in_place_of(&focus.edits, moved.collect(), focus));
        }
        let wrong = std::slice::from_ref(wrong.unwrap_or(last));
        let instead = match meant {
            [count] if count.number().is_some() => vec![counted(&quote(text, meant), wrong[0].text("item")?)],
            _ if EN.lists.as_well.strip_end(meant).is_some() => Vec::new(),
            _ => are_items(EN.lists.note.strip_all(meant)).then(|| items(text, EN.lists.note.strip_all(meant)))?,
        };
        if !instead.is_empty() {
            return Some(in_place_of(wrong, like_last(instead), focus));
        }
    }
    let more = EN.lists.as_well.strip_all_from_end(trim(EN.lists.more_items.strip_all(meant)));
    let adds = last.name() == "add_item";
    let is_marked = more.len() < meant.len() && (adds || !EN.common.add.within(meant));
    let is_another =
        are_items(more) && (is_marked || adds && are_goods(text, more) && !EN.lists.add.starts(more) && is_bare(more));
    is_another.then(|| command(like_last(items(text, more))))
}

/// Whether the words are nothing but an item, as "ham" is and "we need ham" is not.
fn is_bare(words: &[Word]) -> bool {
    let lists = &EN.lists;
    let verbs = [&lists.out_of, &lists.need, &lists.buy, &lists.bought, &lists.remove, &lists.complete, &lists.restore];
    !has_grammar(words)
        && words.len() <= 3
        && verbs.iter().all(|verbs| !verbs.within(words))
        && !lists.also_made.is(words)
}

/// "Put it on" before the name of the right list.
fn without_verb(words: &[Word]) -> &[Word] {
    EN.lists.add.strip(words).and_then(|rest| EN.lists.that_item.strip(rest)).unwrap_or(words)
}

/// "Not eggs, ham" and "ham, not eggs", as the ham and the edit that was about eggs.
fn without_denied<'a, 'w>(words: &'w [Word], focus: &'a Focus) -> (&'w [Word], Option<&'a Call>) {
    let edit_of = |said: &[Word]| {
        let said = crate::language::parse::sentence::join(said);
        let fits =
            |edit: &&Call| edit.text("item").and_then(|item| crate::plan::items::fit(&said, item)) == Some(Fit::Same);
        focus.edits.iter().find(fits)
    };
    let found = EN.common.not.splits(words).find_map(|(before, after)| match before {
        [] => (1..after.len()).find_map(|at| Some((EN.lists.instead.strip_all(&after[at..]), edit_of(&after[..at])?))),
        _ => Some((before, edit_of(after)?)),
    });
    found.map_or((words, None), |(meant, wrong)| (meant, Some(wrong)))
}

/// "Make that two"
fn counted(count: &str, item: &str) -> String {
    let words = crate::home::words::split(item);
    let is_a_count = |word: &&Word| word.number().is_some() || EN.clause.indefinite.has(&word.text);
    format!("{count} {}", words.first().filter(is_a_count).map_or(item, |old| item[old.span.end..].trim()))
}

/// Takes back what the `wrong` edits really did, and makes the `right` ones.
fn in_place_of(wrong: &[Call], right: Vec<Call>, focus: &Focus) -> Read<Command> {
    let is_about = |call: &Call, edit: &Call| {
        call.text("item")
            .zip(edit.text("item"))
            .is_some_and(|(spelt, said)| crate::plan::items::fit(said, spelt).is_some())
    };
    let back = focus.restoring.iter().filter(|call| wrong.iter().any(|edit| is_about(call, edit)));
    let mut command = command(right)?;
    command.steps.splice(..0, back.map(|call| Action::Call(call.clone()).into()));
    Ok(command)
}

/// "Take that off", "tick it off", "add it"
fn about_the_last(words: &[Word], situation: &Situation) -> Option<Read<Command>> {
    let (items, list) = (last_items(situation)?, find::spoken_of(situation)?);
    let was_asked = matches!(situation.focus.first()?.query(), Some(Query::ListHas(..)));
    let ends = [
        (&EN.lists.remove, &EN.lists.away, Edit::Remove),
        (&EN.lists.complete, &EN.lists.ticked_ends, Edit::Complete),
        (&EN.lists.add, &EN.lists.back_on, Edit::Add),
    ];
    let (.., edit) = ends.into_iter().find(|(verbs, ends, edit)| {
        let object =
            |rest| EN.lists.that_item.strip(rest).or_else(|| EN.lists.some_of_it.strip(rest).filter(|_| was_asked));
        let end = verbs.strip(words).and_then(object);
        end.is_some_and(|end| ends.is(end) || end.is_empty() && (*edit != Edit::Add || EN.common.add.starts(words)))
    })?;
    Some(edit.of_each(items, &[list]))
}

fn last_items(situation: &Situation) -> Option<Vec<String>> {
    let focus = situation.focus.first()?;
    match focus.query() {
        Some(Query::ListHas(_, item)) => Some(vec![item.clone()]),
        _ => Some(focus.edits.iter().filter_map(|edit| Some(edit.text("item")?.into())).collect::<Vec<_>>())
            .filter(|items| !items.is_empty()),
    }
}

/// "That" is what was just added or asked about, and never an item itself.
pub(super) fn referred_to(item: &[Word], situation: &Situation) -> Option<Vec<String>> {
    (EN.lists.that_item.is(item) || EN.lists.some_of_it.is(item)).then(|| last_items(situation).unwrap_or_default())
}
