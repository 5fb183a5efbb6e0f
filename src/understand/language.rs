//! The language that is heard, and its yes and no. A yes comes only from the list here, never from Claude.

use serde::Deserialize;

use crate::rules::Control;

/// A line for each language: its code, its ways to say yes, and its ways to say no or stop.
const YES_AND_NO: &str = include_str!("yes_and_no.txt");

/// A language code such as `en`; a region after it is dropped.
#[derive(Debug, Clone, Deserialize)]
#[serde(try_from = "String")]
pub(crate) struct Language(pub(crate) String);

impl Default for Language {
    fn default() -> Self {
        Self("en".into())
    }
}

impl TryFrom<String> for Language {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        let code = text.split(['-', '_']).next().unwrap_or_default().to_lowercase();
        let valid = matches!(code.len(), 2 | 3) && code.bytes().all(|byte| byte.is_ascii_lowercase());
        valid.then_some(Self(code)).ok_or("it is not a language code such as en")
    }
}

impl Language {
    pub(super) fn is_english(&self) -> bool {
        self.0 == "en"
    }

    /// The whole text must be the word. A language that is not listed takes the English ones.
    pub(super) fn yes_or_no(&self, text: &str) -> Option<Control> {
        let own = YES_AND_NO.lines().find_map(|line| line.strip_prefix(&self.0)?.strip_prefix(" | "));
        let (yes, no) = own.unwrap_or("yes | no, stop").split_once(" | ")?;
        let text = text.to_lowercase();
        let words = text.split(|c: char| c.is_whitespace() || ".,!?¡¿'’。、，！？،؟।".contains(c));
        let said = words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ");
        let among = |phrases: &str| phrases.split(", ").any(|phrase| phrase == said);
        if among(yes) { Some(Control::Yes) } else { among(no).then_some(Control::No) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_whole_yes_of_the_language_is_one() {
        let is_yes = |code: &str, text| matches!(Language(code.into()).yes_or_no(text), Some(Control::Yes));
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
}
