//! Text to comparable words, the same way for a sentence and for a name.
//! Letter case, punctuation, accents and the way a number is written never survive it.

use std::{collections::BTreeMap, ops::Range};

/// Words and names as they are written, by their `letters`.
pub type Spellings = BTreeMap<String, String>;

#[derive(Debug, Clone, PartialEq)]
pub struct Word {
    /// Lower-case ASCII; a number is in digits.
    pub text: String,
    /// Where it stands in the original text, in bytes.
    pub span: Range<usize>,
}

impl Word {
    pub fn number(&self) -> Option<f64> {
        self.text.starts_with(|c: char| c.is_ascii_digit()).then(|| self.text.parse().ok())?
    }

    pub fn stem(&self) -> String {
        stem(&self.text)
    }
}

pub fn split(text: &str) -> Vec<Word> {
    join_letters(read_numbers(scan(text)))
}

pub fn stems(text: &str) -> Vec<String> {
    split(text).iter().map(Word::stem).filter(|word| word != "the").collect()
}

/// A whole name in comparable form.
pub fn key(text: &str) -> String {
    stems(text).join(" ")
}

/// "LivingRoomTV" as "Living Room TV". A name such as "iPhone" stays whole.
pub fn apart(name: &str) -> String {
    let (mut apart, mut run) = (String::new(), 0);
    let mut after_lower_case = false;
    for letter in name.chars() {
        if letter.is_uppercase() && after_lower_case && run > 2 {
            apart.push(' ');
            run = 0;
        }
        apart.push(letter);
        (run, after_lower_case) = (if letter.is_alphabetic() { run + 1 } else { 0 }, letter.is_lowercase());
    }
    apart
}

/// Only the letters and digits, in which "Eco-Bee" and " eco bee" are the same.
pub fn letters(text: &str) -> String {
    let plain = deunicode::deunicode(&text.replace('%', "percent").replace('°', "degrees"));
    plain.chars().filter(char::is_ascii_alphanumeric).map(|letter| letter.to_ascii_lowercase()).collect()
}

pub fn spellings(all: impl Iterator<Item = impl Into<String>>) -> Spellings {
    all.map(Into::into).map(|written: String| (letters(&written), written)).collect()
}

/// In digits and, below a hundred, in words.
pub fn ways_to_write(number: usize) -> impl Iterator<Item = String> {
    let tens = (number / 10).checked_sub(2).and_then(|tens| TENS.get(tens));
    let in_words = match (tens, number % 10) {
        (None, _) => SMALL.get(number).map(|&word| word.into()),
        (Some(&tens), 0) => Some(tens.into()),
        (Some(tens), units) => Some(format!("{tens} {}", SMALL[units])),
    };
    in_words.into_iter().chain([number.to_string()])
}

/// Drops a plural or possessive ending. It need not be good English, only the same for both forms.
pub fn stem(word: &str) -> String {
    let without = |ending| word.strip_suffix(ending).filter(|rest: &&str| rest.len() >= 2);
    if let Some(rest) = without("ies").or(without("ie")).filter(|rest| rest.len() > 2) {
        return format!("{rest}y");
    }
    let hissing = without("es").filter(|rest| ["ch", "sh", "ss", "x"].iter().any(|end| rest.ends_with(end)));
    hissing.or(without("s").filter(|rest| !rest.ends_with('s'))).unwrap_or(word).to_owned()
}

fn scan(text: &str) -> Vec<Word> {
    let chars: Vec<_> = text.char_indices().collect();
    let digit_at = |at: usize| chars.get(at).is_some_and(|(_, c)| c.is_ascii_digit());
    let mut words: Vec<Word> = Vec::new();
    let mut open = false;
    for (at, &(start, c)) in chars.iter().enumerate() {
        let span = start..start + c.len_utf8();
        let after_digit = at > 0 && digit_at(at - 1);
        let inside_number = open && after_digit && digit_at(at + 1);
        let is = |at: usize, any: &str| chars.get(at).is_some_and(|(_, own)| any.contains(*own));
        let (piece, alone) = match c {
            // "James's" is "James'".
            's' if at > 2 && is(at - 1, "'’") && is(at - 2, "s") => continue,
            '\'' | '’' | 'ʼ' | '\u{300}'..='\u{36f}' => continue,
            ',' if inside_number && digit_at(at + 2) && digit_at(at + 3) => continue,
            '.' | ',' if inside_number => (".".into(), false),
            ':' if inside_number => (":".into(), false),
            '-' | '−' if !open && digit_at(at + 1) => ("minus".into(), true),
            '%' => ("percent".into(), true),
            '°' | 'º' => ("degrees".into(), true),
            '℃' => ("celsius".into(), true),
            '℉' => ("fahrenheit".into(), true),
            '½' => ("half".into(), true),
            '&' => ("and".into(), true),
            _ if c.is_alphanumeric() => {
                let ascii = deunicode::deunicode_char(c).unwrap_or("x").to_lowercase();
                (ascii.chars().filter(char::is_ascii_alphanumeric).collect::<String>(), false)
            }
            _ => {
                open = false;
                continue;
            }
        };
        let numeric = |text: &str| text.starts_with(|c: char| !c.is_ascii_alphabetic());
        match words.last_mut() {
            _ if piece.is_empty() => continue,
            Some(last) if open && !alone && numeric(&last.text) == numeric(&piece) => {
                last.text.push_str(&piece);
                last.span.end = span.end;
            }
            _ => words.push(Word { text: piece, span }),
        }
        open = !alone;
    }
    words
}

const SMALL: [&str; 20] = [
    "zero",
    "one",
    "two",
    "three",
    "four",
    "five",
    "six",
    "seven",
    "eight",
    "nine",
    "ten",
    "eleven",
    "twelve",
    "thirteen",
    "fourteen",
    "fifteen",
    "sixteen",
    "seventeen",
    "eighteen",
    "nineteen",
];
const TENS: [&str; 8] = ["twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"];
const ORDINALS: [&str; 5] = ["first", "second", "third", "fourth", "fifth"];

fn read_numbers(words: Vec<Word>) -> Vec<Word> {
    let texts: Vec<_> = words.iter().map(|word| word.text.as_str()).collect();
    let mut read = Vec::new();
    let mut at = 0;
    while at < words.len() {
        let (text, length) = ordinal(&texts[at..]).or_else(|| decimal(&texts[at..])).unwrap_or((texts[at].into(), 1));
        read.push(Word { text, span: words[at].span.start..words[at + length - 1].span.end });
        at += length;
    }
    read
}

fn ordinal(words: &[&str]) -> Option<(String, usize)> {
    let [digits, "st" | "nd" | "rd" | "th", ..] = words else { return None };
    Some((ORDINALS.get(digits.parse::<usize>().ok()?.checked_sub(1)?)?.to_string(), 2))
}

fn decimal(words: &[&str]) -> Option<(String, usize)> {
    let (whole, mut length) = whole(words).or_else(|| Some((words.first()?.parse().ok()?, 1)))?;
    // "07" stays as written, since it may be the minutes of a time.
    let mut text = if length == 1 && words[0].starts_with('0') { words[0].into() } else { whole.to_string() };
    if words.get(length) == Some(&"point") {
        let digit = |word: &&str| small(word).filter(|&n| n < 10).or_else(|| word.parse().ok());
        let digits: Vec<_> = words[length + 1..].iter().map_while(digit).map(|n| n.to_string()).collect();
        if !digits.is_empty() {
            length += 1 + digits.len();
            text = format!("{text}.{}", digits.concat());
        }
    }
    Some((text, length))
}

fn small(word: &str) -> Option<u64> {
    SMALL.iter().position(|&name| name == word).map(|n| n as u64)
}

fn below_hundred(words: &[&str]) -> Option<(u64, usize)> {
    let first = *words.first()?;
    let Some(tens) = TENS.iter().position(|&name| name == first) else { return Some((small(first)?, 1)) };
    let units = words.get(1).and_then(|word| small(word)).filter(|n| (1..10).contains(n));
    Some((20 + 10 * tens as u64 + units.unwrap_or(0), 1 + usize::from(units.is_some())))
}

fn whole(words: &[&str]) -> Option<(u64, usize)> {
    let (count, length) = match words {
        ["a", "hundred" | "thousand", ..] => (1, 1),
        ["hundred" | "thousand", ..] => (1, 0),
        _ => below_hundred(words)?,
    };
    let scale = match words.get(length) {
        Some(&"hundred") => 100,
        Some(&"thousand") => 1000,
        _ => return Some((count, length)),
    };
    let and = usize::from(words.get(length + 1) == Some(&"and"));
    let tail = &words[length + 1 + and..];
    let rest = if scale == 100 { below_hundred(tail) } else { whole(&tail[..tail.len().min(5)]) };
    Some(match rest.filter(|&(rest, _)| rest < scale) {
        Some((rest, more)) => (count * scale + rest, length + 1 + and + more),
        None => (count * scale, length + 1),
    })
}

/// "a c", "A.C." and "AC" are one word.
fn join_letters(words: Vec<Word>) -> Vec<Word> {
    let is_letter = |word: &Word| matches!(word.text.as_bytes(), [b'a'..=b'z']) && word.text != "i";
    words
        .chunk_by(|a, b| is_letter(a) && is_letter(b))
        .flat_map(|run| {
            // In "a t v" the first letter is an article.
            let (article, letters) = run.split_at(usize::from(run.len() > 2 && run[0].text == "a"));
            let text = letters.iter().map(|word| word.text.as_str()).collect();
            let span = letters[0].span.start..letters[letters.len() - 1].span.end;
            article.iter().cloned().chain([Word { text, span }])
        })
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spelling_does_not_matter() {
        let check = |text, words| assert_eq!(split(text).iter().map(|w| &*w.text).collect::<Vec<_>>().join(" "), words);
        check("Trader Joe’s Café-Lights!", "trader joes cafe lights");
        check("the A.C., the a c and a T V", "the ac the ac and a tv");
        check("twenty point five °C", "20.5 degrees c");
        check("two thousand seven hundred K, 2,700K, twenty seven hundred", "2700 k 2700 k 2700");
        check("a hundred and five% at 7:30pm", "105 percent at 7:30 pm");
        check("2nd floor, -5, 20,5 and a 5-minute wait", "second floor minus 5 20.5 and a 5 minute wait");
    }

    #[test]
    fn singular_and_plural_share_a_stem() {
        for (one, many) in [("switch", "switches"), ("battery", "batteries"), ("movie", "movies"), ("tv", "tvs")] {
            assert_eq!(stem(one), stem(many));
        }
    }
}
