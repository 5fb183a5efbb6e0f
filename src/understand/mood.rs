//! Whether a sentence asks or orders, judged without Claude. It decides when Claude's own words may be spoken,
//! and keeps a question from changing the home.

use crate::home::words;

const POLITE: &[&str] = &["hey", "ok", "okay", "so", "and", "please", "can", "could", "would", "will", "you"];
const ABOUT_FACTS: &str = "is|are|was|were|did|does|has|do i|do we|have i|have we|which|who|where|wheres|what is|\
    whats|what are|what time|how many|how much|how long";
const OTHER_QUESTIONS: &str = "what|how|hows|why|when is|when does|when did|when will|when was|whos|whose|should i|\
    do you|tell me|explain|define|convert|translate|spell";
const WISHES: &str = "what about|how about|why not|why dont|is it possible|is there a way|are you able";
const JOINS: &[&str] = &["and", "if", "then", "so", "otherwise", "because"];

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Mood {
    /// It asks about a fact, and nothing else.
    Inquiring,
    Asking,
    /// It ends in a question mark, which a polite order does too.
    Unsure,
    Ordering,
}

pub(super) fn mood(text: &str, english: bool) -> Mood {
    let words: Vec<_> = words::split(text).into_iter().map(|word| word.text).collect();
    let bare: Vec<_> = words.iter().map(String::as_str).skip_while(|word| POLITE.contains(word)).collect();
    let (sentence, polite) = (bare.join(" ") + " ", words[..words.len() - bare.len()].iter().any(|word| word == "you"));
    let starts =
        |phrases: &str| english && phrases.split('|').any(|phrase| sentence.starts_with(&format!("{phrase} ")));
    let body = text.trim_end().trim_end_matches(['?', '？', '؟', ';', '\u{37e}']);
    let single = !bare.iter().any(|word| JOINS.contains(word)) && !body.contains(['?', ',']) && !body.contains(". ");
    match () {
        () if starts(WISHES) => Mood::Unsure,
        () if starts(ABOUT_FACTS) && single => Mood::Inquiring,
        () if starts(ABOUT_FACTS) || starts(OTHER_QUESTIONS) => {
            if single {
                Mood::Asking
            } else {
                Mood::Unsure
            }
        }
        () if body != text.trim_end() && !(english && polite) => Mood::Unsure,
        () => Mood::Ordering,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_polite_order_is_no_question() {
        let check = |text, english, expected| assert_eq!(mood(text, english), expected, "{text}");
        check("Did you unlock the door?", true, Mood::Inquiring);
        check("is the door locked? if not lock it", true, Mood::Unsure);
        check("could you tell me a joke", true, Mood::Asking);
        check("Could you make it cosy?", true, Mood::Ordering);
        check("how about some jazz", true, Mood::Unsure);
        check("Was ist Sauerteig?", false, Mood::Unsure);
        check("was auch immer mach das Licht an", false, Mood::Ordering);
    }
}
