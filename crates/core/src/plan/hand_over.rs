//! One of the user's own Home Assistant sentences, for Home Assistant to run, and what can be seen of its effect.

use regex::Regex;
use serde::{Deserialize, Serialize};

use crate::home::{EntityId, Home, Touch, words};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct HandOver {
    pub text: String,
    pub language: String,
    #[serde(default)]
    pub handler: Handler,
}

/// What Home Assistant has recognised the sentence as.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Handler {
    /// A sentence trigger, by its template.
    Trigger(String),
    /// An intent of the user's own, by its name. No token can read what it does.
    Intent(String),
    /// A built-in intent that only answers.
    Answer,
}

impl Default for Handler {
    fn default() -> Self {
        Self::Intent(String::new())
    }
}

impl HandOver {
    /// Home Assistant's matching slows down with the length of the text.
    pub const MAX_CHARS: usize = 500;

    /// What the settings and a yes know it by, such as `sentence.let_me_in`. `None` if it only answers.
    pub fn id(&self) -> Option<EntityId> {
        let (Handler::Trigger(name) | Handler::Intent(name)) = &self.handler else { return None };
        let words = name.split(|c: char| !c.is_alphanumeric()).map(words::letters).filter(|word| !word.is_empty());
        Some(format!("sentence.{}", words.collect::<Vec<_>>().join("_")).into())
    }

    /// Whether the words fit a sentence trigger that has been read. It is for when Home Assistant cannot be asked.
    pub fn fits_a_trigger(text: &str, home: &Home) -> bool {
        let said = words::letters(text);
        let is_on = |id: &EntityId| home.entity(id).is_some_and(|automation| automation.state.value == "on");
        let mut templates = home.layout.sentences.iter().filter(|(id, _)| is_on(id)).flat_map(|(_, own)| own);
        templates.any(|template| may_match(template, &said) && pattern(template).is_none_or(|it| it.is_match(&said)))
    }

    /// Home Assistant names one template that matched, but runs every automation that has one.
    pub(super) fn contents(&self, home: &Home) -> Vec<Touch> {
        let (Handler::Trigger(matched), Some(read)) =
            (&self.handler, self.id().and_then(|id| home.layout.contents.get(&id)))
        else {
            return vec![Touch::UNSEEN];
        };
        let said = words::letters(&self.text);
        let has = |touch: &Touch, test: &dyn Fn(&String) -> bool| {
            touch.entity.as_ref().and_then(|id| home.layout.sentences.get(id)).map(|own| own.iter().any(test))
        };
        let is_found = read.iter().any(|touch| has(touch, &|own| own == matched) == Some(true));
        let may_run = |touch: &&Touch| has(touch, &|own| own == matched || may_match(own, &said)) != Some(false);
        read.iter().filter(may_run).cloned().chain((!is_found).then_some(Touch::UNSEEN)).collect()
    }
}

/// Whether the letters that were `said` hold every word that the template cannot do without. It errs towards yes.
fn may_match(template: &str, said: &str) -> bool {
    // For each open bracket: whether an earlier alternative fits, and whether this one does so far.
    let mut groups = vec![(false, true)];
    for piece in template.split_inclusive(|c: char| !c.is_alphanumeric()) {
        let Some((earlier, fits)) = groups.last_mut() else { return true };
        *fits &= said.contains(&words::letters(piece.trim_end_matches(|c: char| !c.is_alphanumeric())));
        match piece.chars().last() {
            Some('|') => (*earlier, *fits) = (*earlier || *fits, true),
            Some('(' | '[' | '{' | '<') => groups.push((false, true)),
            Some(end @ (')' | ']' | '}' | '>')) => {
                let group_fits = end != ')' || *earlier || *fits;
                groups.pop();
                groups.last_mut().into_iter().for_each(|(_, fits)| *fits &= group_fits);
            }
            _ => {}
        }
    }
    !matches!(groups[..], [(false, false)])
}

/// The template as a pattern for the letters that were said. `None` if its words may come in any order.
fn pattern(template: &str) -> Option<Regex> {
    let mut pattern = String::new();
    let mut in_wildcard = false;
    for c in template.chars() {
        match c {
            ';' => return None,
            '{' | '<' | '}' | '>' => {
                in_wildcard = matches!(c, '{' | '<');
                pattern += ".*";
            }
            _ if in_wildcard => {}
            '(' | '[' => pattern += "(?:",
            ']' => pattern += ")?",
            ')' | '|' => pattern.push(c),
            _ => pattern += &words::letters(c.encode_utf8(&mut [0; 4])),
        }
    }
    Regex::new(&format!("^(?:{pattern})$")).ok()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        home::fixture,
        plan::{Policy, Risk},
    };

    /// The home has one automation that lights a lamp, and one that unlocks a door.
    fn risk(text: &str, handler: Handler, policy: &str, is_read: bool) -> Option<Risk> {
        let mut home = fixture::with(&[("automation.party", "Party", "{}"), ("automation.let_in", "Let in", "{}")]);
        let sentence = HandOver { text: text.into(), language: "en".into(), handler };
        for (id, touch, templates) in [
            ("automation.party", Touch::new("light.turn_on", "light.counter".into()), ["party time", "i am back"]),
            ("automation.let_in", Touch::new("lock.unlock", "lock.front".into()), ["let me in", "[i am] (home|back)"]),
        ] {
            home.layout.contents.insert(id.into(), vec![touch]);
            home.layout.sentences.insert(id.into(), templates.map(Into::into).into());
            if let Some(own) = sentence.id().filter(|_| is_read) {
                home.layout.contents.entry(own).or_default().push(Touch::new("automation.trigger", id.into()));
            }
        }
        toml::from_str::<Policy>(policy).unwrap().opens_by_sentence(&sentence, &home)
    }

    #[test]
    fn a_sentence_asks_if_any_automation_that_it_starts_opens_or_cannot_be_seen() {
        let trigger = |text: &str, policy, is_read| risk(text, Handler::Trigger(text.into()), policy, is_read);
        let opens = Some(Risk::Opens("lock.front".into()));
        assert_eq!(trigger("party time", "", true), None);
        assert_eq!(trigger("let me in", "", true), opens);
        assert_eq!(trigger("i am back", "", true), opens);
        assert_eq!(trigger("party time", "", false), Some(Risk::Unseen));
        assert_eq!(trigger("of no automation", "", true), Some(Risk::Unseen));
        assert_eq!(trigger("let me in", "exempt = ['automation.let_in']", true), None);
        assert_eq!(trigger("let me in", "exempt = ['sentence.let_me_in']", false), None);
        assert!(trigger("party time", "confirm = ['sentence.party_*']", true).is_some());
        assert_eq!(risk("go", Handler::Intent("StartParty".into()), "", true), Some(Risk::Unseen));
        assert_eq!(risk("go", Handler::Intent("StartParty".into()), "exempt = ['sentence.startparty']", true), None);
        assert_eq!(risk("is it on", Handler::Answer, "", false), None);
    }

    #[test]
    fn only_the_whole_of_a_known_trigger_fits() {
        let mut home = fixture::with(&[("automation.own", "Own", "{}")]);
        let templates = ["turn on [the] (kitchen|hall) light[s]", "hi", "note {thing}", "(café;noir)"];
        home.layout.sentences.insert("automation.own".into(), templates.map(Into::into).into());
        assert!(!HandOver::fits_a_trigger("Hi!", &home), "its automation is off");
        home.state_mut(&"automation.own".into()).unwrap().value = "on".into();
        for text in ["Turn on the kitchen light.", "turn on hall lights", "Hi!", "note the milk", "noir café"] {
            assert!(HandOver::fits_a_trigger(text, &home), "{text}");
        }
        for text in ["turn on the kitchen light and the fan", "turn off everything", "is the notebook on"] {
            assert!(!HandOver::fits_a_trigger(text, &home), "{text}");
        }
    }

    #[test]
    fn a_template_is_ruled_out_only_by_a_word_that_it_needs() {
        for template in
            ["open [the|my] door[s]", "(open|unlock) the {thing}", "(door;open)", "{all}", "shut|open", "x)"]
        {
            assert!(may_match(template, "openthedoor"), "{template}");
        }
        for template in ["open the gate", "(close|shut) [the] door", "open (a (big|small)|no) door"] {
            assert!(!may_match(template, "openthedoor"), "{template}");
        }
    }
}
