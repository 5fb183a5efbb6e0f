//! Timers that are set in passing: several in one sentence, "and 20 for the sauce", or "12 minutes for the rice".

use std::time::Duration;

use super::{
    sentence::pause_before,
    timer_talk::{self, is_of_the_home},
    timers,
};
use crate::{
    home::words::Word,
    language::{Situation, english::EN},
    plan::TimerAction,
};

const MOST_TIMERS: usize = 5;

pub(crate) fn read(text: &str, words: &[Word], situation: &Situation) -> Option<Vec<TimerAction>> {
    let says_timer = EN.timers.timer.within(words);
    let follows = timer_talk::last(situation).is_some() && EN.timers.follow_ups.starts(words);
    let has_food = EN.timers.foods.within(words);
    if !(says_timer || follows || has_food)
        || EN.timers.no_start.within(words)
        || timers::names_a_device(words, situation)
    {
        return None;
    }
    let has_unit = !timers::lengths(words).0.is_empty();
    let counted = timers::with_units(words);
    let pieces = pieces(text, &counted)?;
    let each = pieces.iter().map(|piece| start(text, piece)).collect::<Option<Vec<_>>>()?;
    let is_food = |(_, _, name): &(_, _, Vec<Word>)| EN.timers.foods.spans(name) && !is_of_the_home(name, situation);
    let is_meant = match each.as_slice() {
        [_] if says_timer => false,
        // "And 6 eggs" is for a list.
        [(.., name)] if follows => {
            (has_unit || EN.time.before_span.within(words)) && (name.is_empty() || !is_of_the_home(name, situation))
        }
        _ => says_timer || (has_unit && each.iter().all(is_food)),
    };
    is_meant.then(|| each.into_iter().map(|(length, name, _)| TimerAction::Start { length, name }).collect())
}

/// The words, cut at an "and" or a pause so that each piece has one length of time.
fn pieces<'w>(text: &str, mut words: &'w [Word]) -> Option<Vec<&'w [Word]>> {
    let count = |words: &[Word]| timers::lengths(words).0.len();
    let mut pieces = Vec::new();
    for left in (2..=Some(count(words)).filter(|all| (1..=MOST_TIMERS).contains(all))?).rev() {
        let parts = |at: &usize| count(&words[..*at]) == 1 && count(&words[*at..]) == left - 1;
        let at_and = (1..words.len()).filter(|&at| EN.sentence.joins.starts(&words[at..])).find(parts);
        let at = at_and.or_else(|| (1..words.len()).filter(|&at| pause_before(text, words, at)).rfind(parts))?;
        pieces.push(&words[..at]);
        words = &words[at..];
    }
    pieces.push(words);
    Some(pieces)
}

/// Its length, its name, and that name's words.
fn start(text: &str, piece: &[Word]) -> Option<(Duration, Option<String>, Vec<Word>)> {
    let (lengths, rest) = timers::lengths(piece);
    let rest = EN.timers.lead_ins.strip_all(EN.sentence.joins.strip_all(&rest));
    let rest = EN.timers.counts.remove_from(EN.timers.start.strip(rest).unwrap_or(rest));
    let rest = EN.timers.takes.remove_from(&rest);
    let words = EN.timers.timer.remove_from(&EN.timers.frame.remove_from(&rest));
    Some((lengths.first()?.0, timers::name(text, &rest)?, words))
}
