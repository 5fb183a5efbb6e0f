//! Numbers as people say them and Whisper writes them: "3/4", "two and a half", "1,000", "a dozen".

use super::{Said, WORDS, lookup};
use crate::{
    home::words::{self, Word},
    language::{english::EN, parse::sentence::quote},
    reckon::Term,
};

/// The sentence's words afresh from its text, with a word for each symbol. The usual ones have lost "+" and "/".
pub(super) fn with_symbols(said: Said) -> Vec<Word> {
    let ends = said
        .words
        .first()
        .zip(said.words.last())
        .filter(|(first, last)| !first.span.is_empty() && !last.span.is_empty());
    let is_symbol = |letter: char| "+-*/×÷√²³ ".contains(letter);
    let written = ends.and_then(|(first, last)| {
        // "Plus 5" and "5 squared" may begin or end in a symbol.
        let start = said.text.get(..first.span.start)?.trim_end_matches(is_symbol).len();
        let end = said.text.len() - said.text.get(last.span.end..)?.trim_start_matches(is_symbol).len();
        said.text.get(start..end)
    });
    let words = spelt_out(&written.map_or_else(|| quote(said.text, said.words), Into::into));
    // "Sevens" as Whisper's "7s".
    let in_digits = |word: Word| match EN.sums.plurals.iter().position(|plural| plural == word.text) {
        Some(at) => words::split(&format!("{}s", at + 2)),
        None => vec![word],
    };
    EN.sums.hesitations.remove_from(&words).into_iter().flat_map(in_digits).collect()
}

pub(super) fn spelt_out(text: &str) -> Vec<Word> {
    let letters: Vec<_> = text.chars().collect();
    let is_digit = |at: usize| letters.get(at).is_some_and(char::is_ascii_digit);
    let is_letter = |at: usize| letters.get(at).is_some_and(|letter| letter.is_alphabetic());
    let spelt = letters.iter().enumerate().map(|(at, &letter)| {
        let (before, after) = (at.wrapping_sub(1), at + 1);
        let symbol = match letter {
            '/' if is_digit(before) && is_digit(after) => "⁄".into(),
            '.' if !is_digit(before) && !is_letter(before) && is_digit(after) => return "0.".into(),
            '-' | '/' if is_letter(after) || is_letter(before) => return " ".into(),
            _ => letter.to_string(),
        };
        WORDS.symbols.iter().find(|(own, _)| *own == symbol).map_or(symbol, |(_, word)| format!(" {word} "))
    });
    words::split(&spelt.collect::<String>())
}

/// The number or fraction with which `words` start, and what follows it.
pub(super) fn read(words: &[Word]) -> Option<(Term, &[Word])> {
    let Some((whole, rest)) = number(words) else { return fraction(words) };
    // "2 thirds" is one fraction, and "2 and a third" or "2 1/3" a number with one.
    let mixed = || match fraction(EN.common.and.strip(rest).unwrap_or(rest))? {
        (Term::Fraction(above, below), after) => Some((Term::Fraction(whole * below + above, below), after)),
        _ => None,
    };
    let (term, rest) = fraction(words).or_else(mixed).unwrap_or((Term::Number(whole), rest));
    Some(match lookup(rest, &WORDS.multipliers) {
        Some((times, after)) => (Term::Number(term.value()? * times), after),
        None => (term, rest),
    })
}

fn number(words: &[Word]) -> Option<(f64, &[Word])> {
    let digits = |words: &[Word]| words.first()?.number();
    if let Some(rest) = EN.sums.point.strip(words) {
        let count = rest.iter().take_while(|word| word.number().is_some()).count();
        let decimals: String = rest[..count].iter().map(|word| word.text.as_str()).collect();
        return Some((format!("0.{decimals}").parse().ok().filter(|_| count > 0)?, &rest[count..]));
    }
    let round = || lookup(EN.sums.one.strip(words).unwrap_or(words), &WORDS.multipliers);
    digits(words).map(|number| (number, &words[1..])).or_else(round)
}

fn fraction(words: &[Word]) -> Option<(Term, &[Word])> {
    let (above, rest) = match words.first()?.number() {
        Some(number) => (number, &words[1..]),
        None => (1.0, EN.sums.one.strip(words).unwrap_or(words)),
    };
    let written = || {
        let (below, rest) = EN.sums.fraction_bar.strip(rest)?.split_first()?;
        Some((below.number()?, rest))
    };
    let (below, rest) = written().or_else(|| lookup(rest, &WORDS.denominators))?;
    Some(match lookup(EN.sums.one.strip(rest).unwrap_or(rest), &WORDS.multipliers) {
        // "Half a dozen"
        Some((times, after)) => (Term::Number(above / below * times), after),
        None => (Term::Fraction(above, below), rest),
    })
}
