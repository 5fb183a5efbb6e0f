//! One of the user's own Home Assistant sentences, for Home Assistant to run, and what can be seen of its effect.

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
