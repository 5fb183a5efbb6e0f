//! A coin, dice and a random number. This only reads what is wanted: the numbers are drawn when the plan runs.

use super::{Said, lookup};
use crate::{
    home::words::{self, Word},
    language::english::EN,
    reckon::Reckoning,
};

pub(super) fn read(said: Said) -> Option<Reckoning> {
    let lists = &EN.chance;
    let asked = lists.purposes.splits(said.words).next().map_or(said.words, |(asked, _)| asked);
    let mut words = lists.frame.remove_from(asked);
    // "We've lost the dice, can you roll one?"
    if lists.one.strip_end(asked).and_then(|rest| lists.throws.strip_end(rest)).is_some() {
        words = words::split(said.text);
        words.retain(|word| lists.dice.has(&word.text) || lists.coin.has(&word.text));
    }
    let earlier = said.reckoning().filter(|earlier| !earlier.draws().is_empty());
    if earlier.is_some() && words.is_empty() && lists.again.within(said.words) {
        return earlier.cloned();
    }
    if lists.coin.spans(&words) {
        return Some(Reckoning::Coin);
    }
    if let Some((before, after)) = lists.dice.splits(&words).next() {
        return dice(before, after, said.words);
    }
    let numbers = whole_numbers(lists.number.strip(&words)?.iter().filter(|word| !lists.range.has(&word.text)))?;
    let is_asked = !numbers.is_empty() || lists.picks.within(said.words);
    let (low, high) = match (&numbers[..], lookup(&words[words.len() - 1..], &super::WORDS.multipliers)) {
        (_, Some(_)) => return None,
        ([], _) => (1, 100),
        (&[high], _) if lists.range.within(&words) => (1, high),
        (&[one, other], _) => (one.min(other), one.max(other)),
        _ => return None,
    };
    is_asked.then_some(Reckoning::Number { low, high })
}

fn whole_numbers<'a>(words: impl Iterator<Item = &'a Word>) -> Option<Vec<i64>> {
    words.map(|word| word.text.parse().ok()).collect()
}

/// "2 dice", "20 sided die", "2 d 6"
fn dice(before: &[Word], after: &[Word], words: &[Word]) -> Option<Reckoning> {
    let lists = &EN.chance;
    let (before, after) = (lists.sided.remove_from(before), lists.dice.remove_from(&lists.sided.remove_from(after)));
    let has_sides = lists.sided.within(words);
    let (count, sides) = match (&whole_numbers(before.iter())?[..], &whole_numbers(after.iter())?[..]) {
        ([], []) if lists.pair.within(words) => (2, 6),
        ([], []) => (1, 6),
        (&[sides], []) if has_sides => (1, sides),
        (&[count], []) => (count, 6),
        ([], &[sides]) => (1, sides),
        (&[count, sides], []) | (&[count], &[sides]) => (count, sides),
        _ => return None,
    };
    Some(Reckoning::Dice { count: count.try_into().unwrap_or(u8::MAX), sides: sides.try_into().ok()? })
}
