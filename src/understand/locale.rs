//! The language that is heard, and its small words. A yes comes only from the lists here, never from Claude.

use serde::Deserialize;

use crate::{language::Control, reply::Pack};

/// A line for each language with no file of its own: its code, its confirming phrase, and its ways to say
/// yes, no or stop, and "not".
const YES_AND_NO: &str = include_str!("yes_and_no.txt");
/// These put no space around a negation.
const UNSPACED: [&str; 4] = ["ja", "ko", "th", "zh"];

/// A language code such as `en`, and the same with its region if it was given one.
#[derive(Debug, Clone, Deserialize)]
#[serde(try_from = "String")]
pub(crate) struct Language(pub(crate) String, pub(crate) String);

impl Default for Language {
    fn default() -> Self {
        Self("en".into(), "en".into())
    }
}

impl TryFrom<String> for Language {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        let mut parts = text.split(['-', '_', '.']);
        let code = parts.next().unwrap_or_default().to_lowercase();
        let is_code = |part: &str, lengths: [usize; 2]| {
            lengths.contains(&part.len()) && part.bytes().all(|byte| byte.is_ascii_alphabetic())
        };
        let tag = match parts.next().filter(|region| is_code(region, [2, 4])) {
            Some(region) => format!("{code}-{region}"),
            None => code.clone(),
        };
        is_code(&code, [2, 3]).then_some(Self(code, tag)).ok_or("it is not a language code such as en")
    }
}

impl Language {
    pub(super) fn is_english(&self) -> bool {
        self.0 == "en"
    }

    /// With its region.
    pub(crate) fn unless_english(&self) -> Option<String> {
        (!self.is_english()).then(|| self.1.clone())
    }

    pub(super) fn pack(&self) -> Option<&'static Pack> {
        Pack::of(&self.0)
    }

    /// The whole text must be the word. A language that is not listed takes the English ones.
    pub(super) fn control(&self, text: &str) -> Option<Control> {
        let ([phrase, yes, no, _], said) = (self.lists(), plain(text));
        if said == plain(phrase) {
            return Some(Control::Yes);
        }
        let undo = self.pack().map_or("", |pack| &pack.undo);
        let controls = [(yes, Control::Yes), (no, Control::No), (undo, Control::Undo)];
        controls.into_iter().find(|(list, _)| has(list, &said)).map(|(_, control)| control)
    }

    pub(super) fn asks_to_repeat(&self, text: &str) -> bool {
        self.pack().is_some_and(|pack| has(&pack.repeat, &plain(text)))
    }

    /// A yes of several words, which no other word or sound is misheard as.
    pub(super) fn confirming_phrase(&self) -> &'static str {
        self.lists()[0]
    }

    pub(super) fn negations(&self) -> Vec<&'static str> {
        self.lists()[3].split(", ").filter(|word| !word.is_empty()).collect()
    }

    /// Whether it says "not" anywhere but in one of `names`.
    pub(super) fn is_negated(&self, text: &str, names: &[&str]) -> bool {
        let ([.., negations], rest) = (self.lists(), without(text, names));
        match UNSPACED.contains(&self.0.as_str()) {
            true => negations.split(", ").any(|word| !word.is_empty() && rest.contains(word)),
            false => rest.split(' ').any(|word| has(negations, word)),
        }
    }

    /// "Licht an?" asks, where "Licht an" and "Machst du das Licht an?" order.
    pub(super) fn is_bare_question(&self, text: &str, names: &[&str]) -> bool {
        let Some(pack) = self.pack().filter(|_| text.trim_end().ends_with('?')) else { return false };
        let rest = without(text, names);
        match rest.split_whitespace().filter(|word| !has(&pack.fillers, word)).collect::<Vec<_>>()[..] {
            [state] => has(&pack.states, state),
            [kind, state] => has(&pack.states, state) && has(&pack.kinds, kind),
            _ => false,
        }
    }

    /// An answer to "which one?" without the articles and prepositions that lead it.
    pub(super) fn bare(&self, text: &str) -> Option<String> {
        let (fillers, said) = (&self.pack()?.fillers, plain(text));
        Some(said.split(' ').skip_while(|word| has(fillers, word)).collect::<Vec<_>>().join(" "))
    }

    /// Its confirming phrase, and its ways to say yes, no and "not".
    fn lists(&self) -> [&'static str; 4] {
        if let Some(pack) = self.pack() {
            return [&pack.confirm, &pack.yes, &pack.no, &pack.negations].map(String::as_str);
        }
        let own = YES_AND_NO.lines().find_map(|line| line.strip_prefix(&self.0)?.strip_prefix(" | "));
        let mut lists = own.unwrap_or("Yes, I confirm | yes | no, stop").split(" | ");
        [(); 4].map(|()| lists.next().unwrap_or_default())
    }
}

fn has(list: &str, phrase: &str) -> bool {
    !phrase.is_empty() && list.split(", ").any(|own| own == phrase)
}

/// In lower case, with one space between words and no punctuation.
fn plain(text: &str) -> String {
    let text = text.to_lowercase();
    let words = text.split(|c: char| c.is_whitespace() || ".,!?¡¿'’\"„“”«»…:;-。、，！？،؟।".contains(c));
    words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
}

fn without(text: &str, names: &[&str]) -> String {
    names.iter().fold(format!(" {} ", plain(text)), |rest, name| rest.replacen(&format!(" {} ", plain(name)), " ", 1))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn language(code: &str) -> Language {
        code.to_owned().try_into().unwrap()
    }

    #[test]
    fn only_a_whole_yes_of_the_language_is_one() {
        let is_yes = |code: &str, text| matches!(language(code).control(text), Some(Control::Yes));
        for (code, text) in
            [("de", "Ja, bitte!"), ("fr", "Oui, s'il te plaît."), ("ja", "はい。"), ("hi", "हाँ।"), ("yo", "yes")]
        {
            assert!(is_yes(code, text), "{code}: {text}");
        }
        for (code, text) in
            [("de", "ja nicht"), ("de", "yes"), ("de", ""), ("es", "ja"), ("zh", "不是"), ("cs", "ne"), ("th", "ไม่ใช่")]
        {
            assert!(!is_yes(code, text), "{code}: {text}");
        }
    }

    #[test]
    fn each_confirming_phrase_is_long_and_begins_with_its_languages_yes() {
        let codes = YES_AND_NO.lines().filter_map(|line| line.split(' ').next());
        for code in codes.chain(["en", "de", "es", "fr", "it", "nl", "yo"]) {
            let (language, phrase) = (language(code), language(code).confirming_phrase());
            let yes = phrase.split([',', '，', '、', '،']).next().unwrap();
            assert!([yes, phrase].iter().all(|text| matches!(language.control(text), Some(Control::Yes))), "{code}");
            assert!(crate::home::words::letters(phrase).len() >= 9, "{code}");
        }
    }

    #[test]
    fn a_negation_counts_outside_names() {
        for (code, text) in
            [("de", "Spiel keine Musik"), ("fr", "N'ajoute rien"), ("pl", "graj nie"), ("zh", "播放不要")]
        {
            assert!(language(code).is_negated(text, &[]), "{code}: {text}");
        }
        assert!(!language("de").is_negated("Schalte Nicht stören ein", &["Nicht Stören"]));
        assert!(language("de").is_negated("Schalte Nicht stören nicht ein", &["Nicht Stören"]));
        assert!(!language("pt-BR").is_negated("liga a luz no quarto", &[]));
    }

    #[test]
    fn a_question_mark_makes_no_question_of_an_order() {
        let asks = |text| language("de").is_bare_question(text, &["Haustür"]);
        assert_eq!(
            ["Die Haustür zu?", "Licht an?", "Haustür zu.", "Mach die Haustür zu?"].map(asks),
            [true, true, false, false]
        );
    }

    #[test]
    fn a_region_is_kept_for_home_assistant() {
        assert_eq!(["PT_BR", "de_CH.UTF-8", "nl"].map(|code| language(code).1), ["pt-BR", "de-CH", "nl"]);
    }
}
