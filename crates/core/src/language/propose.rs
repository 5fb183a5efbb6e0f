//! The rules' other direction: the sentences that people say in this home, offered one letter at a time.
//! They are never listed, so a large home costs what a small one does. Only `read` says what one means.

use std::{
    ops::Bound,
    sync::{Arc, LazyLock},
};

use super::english::{self, PROPOSALS};
use crate::{
    home::{Home, Spellings, words},
    language::english::EN,
    plan::colour,
};

/// A misheard name may have become this many words.
const LONGEST_SLIP: usize = 3;
/// A longer sentence is free speech, and too slow to score again.
const MOST_WORDS: usize = 20;

pub struct Proposals {
    things: Arc<Spellings>,
    places: Arc<Spellings>,
    forms: Vec<String>,
}

/// Every way in which the letters so far can begin a proposal.
#[derive(Clone)]
pub struct Beginning<'a> {
    proposals: &'a Proposals,
    ways: Vec<Way<'a>>,
}

#[derive(Clone, Default)]
struct Way<'a> {
    /// The finished words, as the home spells them.
    text: String,
    /// The letters so far of the word or name that is last in `to_come`.
    letters: String,
    to_come: Vec<&'a str>,
}

impl Proposals {
    /// The common sentences, and `heard` itself with a name in place of a word that means nothing here.
    pub fn near(heard: &str, home: &Home) -> Self {
        let heard = heard.to_lowercase().replace('%', " percent");
        let said = heard.split(|c: char| c.is_whitespace() || "-/<>?".contains(c));
        let said: Vec<_> = said.map(|word| word.trim_matches(|c: char| !c.is_alphanumeric())).collect();
        let said: Vec<_> = said.into_iter().filter(|word| !word.is_empty()).collect();
        if said.len() > MOST_WORDS {
            return Self::of(Vec::new(), home);
        }
        let is_strange = |word: &&str| {
            let word = words::letters(word);
            !english::is_known(&word) && !home.names.has_word(&words::stem(&word))
        };
        let spans = (0..said.len()).flat_map(|from| (1..=LONGEST_SLIP).map(move |length| from..from + length));
        let slips = spans.filter(|span| said.get(span.clone()).is_some_and(|span| span.iter().any(is_strange)));
        let mended = slips.map(|span| {
            format!("{} <thing>/<place>/<household> {}", said[..span.start].join(" "), said[span.end..].join(" "))
        });
        Self::of(["<sentence>".into()].into_iter().chain(mended).collect(), home)
    }

    /// The common sentences, and those about what was just spoken of.
    pub fn usual(home: &Home) -> Self {
        Self::of(vec!["<sentence>".into(), "<follow-up>".into()], home)
    }

    pub fn has(&self, text: &str) -> bool {
        self.begin().then(&words::letters(text)).is_some_and(|whole| whole.sentence().is_some())
    }

    /// Whether the text is the beginning of a proposal, and not the whole of one.
    pub fn only_begins_with(&self, text: &str) -> bool {
        self.begin().then(&words::letters(text)).is_some_and(|part| part.sentence().is_none())
    }

    fn of(forms: Vec<String>, home: &Home) -> Self {
        Self { things: home.names.written_things.clone(), places: home.names.written_places.clone(), forms }
    }

    pub fn begin(&self) -> Beginning<'_> {
        let mut beginning = Beginning { proposals: self, ways: Vec::new() };
        for form in &self.forms {
            beginning.open(Way { to_come: form.split_whitespace().rev().collect(), ..Way::default() });
        }
        beginning
    }

    fn list(&self, name: &str) -> Option<&Spellings> {
        static NUMBERS: LazyLock<Spellings> =
            LazyLock::new(|| words::spellings((0..=120).flat_map(words::ways_to_write)));
        static COLOURS: LazyLock<Spellings> = LazyLock::new(|| words::spellings(colour::NAMES.iter().map(|it| it.0)));
        static OTHERS: LazyLock<Spellings> = LazyLock::new(|| words::spellings(EN.misheard.household.iter()));
        match name {
            "<thing>" => Some(&self.things),
            "<place>" => Some(&self.places),
            "<number>" => Some(&NUMBERS),
            "<colour>" => Some(&COLOURS),
            "<household>" => Some(&OTHERS),
            _ => None,
        }
    }
}

impl<'a> Beginning<'a> {
    /// `None` if no proposal goes on with these letters, which are as `words::letters` gives them.
    pub fn then(&self, letters: &str) -> Option<Self> {
        let mut letters = letters.chars();
        let first = letters.next().map_or_else(|| Some(self.clone()), |letter| self.step(letter))?;
        letters.try_fold(first, |so_far, letter| so_far.step(letter))
    }

    /// The proposal that these letters are the whole of.
    pub fn sentence(&self) -> Option<&str> {
        self.ways.iter().find(|way| way.to_come.is_empty()).map(|way| way.text.trim_start())
    }

    fn step(&self, letter: char) -> Option<Self> {
        let mut next = Self { proposals: self.proposals, ways: Vec::new() };
        let mut letters = String::new();
        for way in &self.ways {
            let Some((&wanted, rest)) = way.to_come.split_last() else { continue };
            letters.clone_from(&way.letters);
            letters.push(letter);
            let (whole, goes_on) = match self.proposals.list(wanted) {
                Some(list) => look_up(&letters, list),
                None => compare(&letters, wanted),
            };
            if let Some(word) = whole {
                next.open(Way { text: format!("{} {word}", way.text), letters: String::new(), to_come: rest.into() });
            }
            if goes_on {
                next.ways.push(Way { letters: letters.clone(), ..way.clone() });
            }
        }
        (!next.ways.is_empty()).then_some(next)
    }

    /// Adds the ways that `way` stands for, each with a word or a list coming next.
    fn open(&mut self, mut way: Way<'a>) {
        let Some(part) = way.to_come.pop() else { return self.ways.push(way) };
        let forms: Vec<_> = if let Some(optional) = part.strip_suffix('?') {
            vec![optional, ""]
        } else if part.contains('/') {
            part.split('/').collect()
        } else if let Some(forms) = PROPOSALS.get(part) {
            forms.iter().collect()
        } else {
            way.to_come.push(part);
            return self.ways.push(way);
        };
        for form in forms {
            let mut way = way.clone();
            way.to_come.extend(form.split_whitespace().rev());
            self.open(way);
        }
    }
}

/// The entry with just these letters, and whether a longer one starts with them.
fn look_up<'a>(letters: &str, list: &'a Spellings) -> (Option<&'a str>, bool) {
    let next = list.range::<str, _>((Bound::Excluded(letters), Bound::Unbounded)).next();
    (list.get(letters).map(String::as_str), next.is_some_and(|(longer, _)| longer.starts_with(letters)))
}

fn compare<'a>(letters: &str, word: &'a str) -> (Option<&'a str>, bool) {
    let mut own = word.chars().filter(char::is_ascii_alphanumeric);
    let fits = letters.chars().all(|letter| own.next() == Some(letter));
    let goes_on = own.next().is_some();
    ((fits && !goes_on).then_some(word), fits && goes_on)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn check(heard: &str, written: &str, expected: &str) {
        let proposals = Proposals::near(heard, &crate::home::fixture::home());
        let beginning = proposals.begin().then(&words::letters(written));
        assert_eq!(beginning.as_ref().map_or("none", |it| it.sentence().unwrap_or("unfinished")), expected);
    }

    #[test]
    fn a_proposal_is_found_however_whisper_spells_it() {
        check("", "Turn on the Flo-orlamp.", "turn on the Floor Lamp");
        check("", "set the counter strip to 20%", "set the Counter Strip to 20 percent");
        check("", "Don't open the patio door", "don't open the patio door");
        check("", "turn on the", "unfinished");
        check("", "who wrote Hamlet", "none");
    }

    #[test]
    fn any_sentence_is_proposed_with_its_strange_words_mended() {
        check("Give the flaw lamb a nudge.", "give the floor lamp a nudge", "give the Floor Lamp a nudge");
        check("Give the flaw lamb a nudge.", "give the floor lamp a push", "none");
    }
}
