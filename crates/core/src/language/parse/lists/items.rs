//! The words of items: where one ends and the next begins, and whether it is something to buy or something to do.

use crate::{
    home::words::Word,
    language::{
        english::{self, EN},
        parse::{
            aside::is_order,
            paraphrase::is_item,
            sentence::{pause_before, quote},
            tag::Tag,
        },
    },
};

const LONGEST_GOODS: usize = 7;

fn is_goods_word(word: &Word) -> bool {
    let (text, stem) = (word.text.as_str(), word.stem());
    [text, &stem, text.trim_end_matches('s'), stem.trim_end_matches('e')].iter().any(|form| EN.lists.goods.has(form))
}

/// Whether the words end in something that is bought every week, and hold nothing that could change a sentence.
pub(crate) fn is_goods(words: &[Word]) -> bool {
    let words = EN.lists.for_whom.splits(words).next().map_or(words, |(goods, _)| goods);
    let barred = [&EN.lists.no_goods, &EN.aside.denials, &EN.aside.subjects, &EN.aside.copulas, &EN.time.day_words];
    let plain = EN.lists.odd_goods.remove_from(words);
    (words.last().is_some_and(is_goods_word) || EN.lists.odd_goods.strip_end(words).is_some())
        && words.len() <= LONGEST_GOODS
        && barred.iter().all(|phrases| !phrases.within(&plain))
}

/// "Call the plumber", but not "clean film" or "water chestnuts".
pub(super) fn is_task(words: &[Word]) -> bool {
    let has_object = words.get(1..).is_some_and(|rest| EN.common.articles.starts(rest));
    (EN.lists.task_verbs.starts(words) && words.len() > 1 || is_order(words)) && (has_object || !is_goods(words))
}

/// Whether each of the items is a plain noun phrase.
pub(super) fn are_plain(text: &str, words: &[Word]) -> bool {
    !words.is_empty() && parts(text, corrected(words)).into_iter().all(is_item)
}

pub(super) fn are_goods(text: &str, words: &[Word]) -> bool {
    are_plain(text, words) && parts(text, corrected(words)).into_iter().any(is_goods)
}

/// Whether the grammar of commands has a meaning for any of the words.
pub(super) fn has_grammar(words: &[Word]) -> bool {
    let counts = |tag| !matches!(tag, Tag::Article | Tag::Colour(_) | Tag::And | Tag::Preposition(_) | Tag::Filler);
    (0..words.len()).any(|at| english::senses(&words[at..]).any(|(tag, _)| counts(tag)))
}

pub(super) fn items(text: &str, words: &[Word]) -> Vec<String> {
    let item = |words: &[Word]| {
        let bare = EN.lists.before_item.strip(words).filter(|rest| !rest.is_empty()).unwrap_or(words);
        let said = quote(text, EN.common.the.strip(bare).filter(|rest| is_goods(rest)).unwrap_or(bare));
        // The "'s" of "the milk's run out" has been read as a word of its own.
        let is_contracted = bare.last().is_some_and(|last| !last.text.ends_with('s'));
        said.strip_suffix("'s").or(said.strip_suffix("’s")).filter(|_| is_contracted).unwrap_or(&said).to_owned()
    };
    parts(text, corrected(words)).into_iter().map(item).collect()
}

/// "Milk, no, oat milk"
fn corrected(item: &[Word]) -> &[Word] {
    let last = EN.lists.corrections.splits(item).rfind(|(before, after)| !before.is_empty() && !after.is_empty());
    last.map_or(item, |(_, after)| after)
}

/// "Eggs, milk and bread" are three items. A set phrase is one, and so is anything long enough to be a task.
fn parts<'w>(text: &str, words: &'w [Word]) -> Vec<&'w [Word]> {
    let is_and = |at: usize| {
        let is_paired = (at.saturating_sub(2)..at)
            .any(|start| EN.lists.pairs.strip(&words[start..]).is_some_and(|rest| words.len() - rest.len() > at + 1));
        EN.common.and.has(&words[at].text) && words[at].span.len() == 3 && !is_paired
    };
    let last_and = (0..words.len()).rfind(|&at| is_and(at));
    let (mut parts, mut start) = (Vec::new(), 0);
    for at in 0..words.len() {
        let is_run_together = || last_and.is_none_or(|and| at < and) && is_between_goods(words, at, last_and.is_some());
        if is_and(at) || (at > start && (pause_before(text, words, at) || is_run_together())) {
            parts.push(&words[start..at]);
            start = at + usize::from(is_and(at));
        }
    }
    parts.push(&words[start..]);
    parts.iter_mut().for_each(|part| *part = EN.lists.hesitations.strip_all_from_end(part));
    parts.retain(|part| !part.is_empty());
    let is_short = |part: &&[Word]| {
        is_goods(part) && !is_task(part)
            || EN.common.articles.strip_all(part).len() <= 3
                && !EN.common.articles.within(&part[1..])
                && (part.len() < 3 || is_item(part) && !is_order(part))
    };
    // "Call Tom and Ann" is one task, and "call Tom and pay the rent" two.
    let are_tasks = parts.iter().all(|part| is_task(part) && !EN.lists.that_item.within(part));
    let are_listed = last_and.is_some() || parts.iter().all(|part| is_goods(part));
    let are_things = are_listed && parts.iter().all(is_short) && !parts.first().is_some_and(|first| is_task(first));
    if parts.len() > 1 && (are_things || are_tasks) { parts } else { vec![words] }
}

/// "Bread milk and eggs" has no commas, and "bread rolls" is one thing. With no "and", it takes three in a row.
fn is_between_goods(words: &[Word], at: usize, has_and: bool) -> bool {
    let (last, rest) = (&words[at - 1], &words[at..]);
    let is_plural = last.text != last.stem() && is_goods_word(last);
    let is_one_thing = !is_plural && EN.lists.second_halves.starts(rest) || EN.lists.odd_goods.starts(&words[at - 1..]);
    let next = EN.common.and.splits(rest).next().map_or(rest, |(next, _)| next);
    (is_plural || EN.lists.uncounted.has(&last.text))
        && EN.lists.pairs.strip_end(&words[..at]).is_none_or(|_| !EN.lists.flavoured.starts(rest))
        && !is_one_thing
        && !EN.lists.no_goods.starts(rest)
        && !EN.lists.for_whom.starts(rest)
        && !EN.common.of.starts(rest)
        && next.iter().any(is_goods_word)
        && (has_and || words.len() > 2 && words.iter().all(is_goods_word))
}
