//! What later sentences can refer back to, and the reading of an answer to "which one?".

use super::{
    description::{Description, Noun},
    question::Asked,
    sentence, time,
};
use crate::{
    home::{
        EntityId, Home,
        words::{self, Word},
    },
    language::{Situation, english::EN, ground::operate::Operation},
    plan::{self, Call, Outcome, Plan, Query, Rejection, Timer, TimerChoice},
};

/// What a turn was about, for "it", "them" and "the same in the study".
#[derive(Debug, Clone)]
pub struct Focus {
    pub(crate) entities: Vec<EntityId>,
    pub(crate) gist: Option<Gist>,
    /// The noun for their kind.
    pub(crate) kind: Vec<Noun>,
    /// It was for later, or had a condition, which a short follow-up would lose.
    pub(crate) deferred: bool,

    /// The calls that would take it back, for "no, I meant the landing" and "take that off the list".
    pub(crate) restoring: Vec<Call>,
    /// What it asked to be done to a list, for "and ham".
    pub(crate) edits: Vec<Call>,
    pub(crate) question: Option<Box<LastQuestion>>,
}

/// A question, for "what about tomorrow?".
#[derive(Debug, Clone)]
pub(crate) struct LastQuestion {
    pub(crate) words: Vec<Word>,
    query: Option<Query>,
}

#[derive(Debug, Clone)]
pub(crate) enum Gist {
    Command(Operation),
    Question(Box<Asked>),
    Alarm(Box<plan::AlarmChoice>),
    Enquiry(Box<super::enquiry::Earlier>),
    Timer(TimerChoice),
    /// Something that was refused, or a list. An "it" does not reach past this.
    Other,
}

impl Focus {
    pub fn on(plan: &Plan) -> Self {
        Self::about(plan.calls().flat_map(|call| call.entities.clone()).collect())
    }

    /// The next "it" is about a refused sentence too, unless that was noise or is about to be read again.
    pub fn after(rejection: &Rejection) -> Option<Self> {
        use Rejection::*;
        (!matches!(
            rejection,
            NotUnderstood
                | Ambiguous { .. }
                | Missing(plan::Missing::Value | plan::Missing::Colour | plan::Missing::Item)
        ))
        .then(Self::other)
    }

    pub(crate) fn other() -> Self {
        Self { gist: Some(Gist::Other), ..Self::about(Vec::new()) }
    }

    pub(crate) fn about(entities: Vec<EntityId>) -> Self {
        let (kind, restoring, edits) = Default::default();
        Self { entities, gist: None, kind, deferred: false, restoring, edits, question: None }
    }

    /// A question about no device leaves "it" as it was.
    pub(crate) fn asking(own: Option<Self>, words: &[Word], query: Option<&Query>, situation: &Situation) -> Self {
        let words = words.iter().map(|word| Word { span: 0..0, ..word.clone() }).collect();
        let focus = own.or_else(|| situation.focus.first().cloned()).unwrap_or_else(|| Self::about(Vec::new()));
        Self { question: Some(Box::new(LastQuestion { words, query: query.cloned() })), ..focus }
    }

    pub(crate) fn query(&self) -> Option<&Query> {
        self.question.as_ref()?.query.as_ref()
    }

    /// Only the outcome says whether an item was on its list before, and what a scene changed.
    pub fn settle(&mut self, outcome: &Outcome, home: &Home) {
        let own = match self.edits.len() {
            0 if self.restoring.is_empty()
                && self.gist.as_ref().is_some_and(|gist| matches!(gist, Gist::Command(_))) =>
            {
                outcome.steps.len()
            }
            0 => return,
            edits => edits,
        };
        let outcome = Outcome { steps: outcome.steps[outcome.steps.len().saturating_sub(own)..].to_vec() };
        self.restoring = outcome.undo(home).and_then(Result::ok).iter().flat_map(Plan::calls).cloned().collect();
    }

    /// After "undo" there is nothing left to put back.
    pub fn undone(&mut self) {
        self.restoring.clear();
    }

    pub fn forget_words(&mut self) {
        self.question = None;
    }

    pub(crate) fn new(entities: Vec<EntityId>, gist: Gist, described: &Description) -> Self {
        Self {
            gist: Some(gist),
            kind: described.kind_nouns.iter().map(|noun| Noun::new(&noun.said)).collect(),
            ..Self::about(entities)
        }
    }
}

fn answer(text: &str) -> Vec<Word> {
    sentence::trim(&words::split(text)).to_vec()
}

/// The choices that an answer picks, or `None` if it is not an answer.
pub fn pick(text: &str, choices: &[EntityId], home: &Home) -> Option<Vec<EntityId>> {
    let words = answer(text);
    if EN.follow_up.every.is(&EN.follow_up.padding.remove_from(&words)) {
        return Some(choices.to_vec());
    }
    let ordinal =
        EN.follow_up.ordinals.iter().position(|own| own == sentence::join(&EN.follow_up.padding.remove_from(&words)));
    if let Some(at) = ordinal.filter(|_| choices.len() <= 4) {
        return choices.get(at).map(|id| vec![id.clone()]);
    }
    // Where the names are the same, the question is "the light or the fan?".
    if let [word] = &EN.follow_up.padding.remove_from(&words)[..] {
        let of_domain: Vec<_> = choices.iter().filter(|id| id.domain() == word.stem()).cloned().collect();
        if of_domain.len() == 1 {
            return Some(of_domain);
        }
    }
    let pick_one = |words: &[Word]| {
        // "One" is part of the name in "bedroom one", and not in "the bedroom one".
        let numbered = EN.follow_up.before_a_name.remove_from(words);
        [numbered, EN.follow_up.padding.remove_from(words)].into_iter().filter(|said| !said.is_empty()).find_map(
            |said| {
                let said: Vec<_> = said.iter().map(Word::stem).collect();
                // A whole name or room beats part of one.
                let distance = |id: &EntityId| {
                    let entity = home.entity(id)?;
                    let area = entity.area.as_ref().and_then(|area| home.area(area));
                    let rooms: Vec<_> = area
                        .iter()
                        .flat_map(|area| area.aliases.iter().chain([&area.name]))
                        .map(|name| words::stems(name))
                        .collect();
                    let names = || entity.spoken.iter().chain(&rooms);
                    let exact = names().any(|name| *name == said);
                    said.iter().all(|word| names().any(|name| name.contains(word))).then_some(!exact)
                };
                let best = choices.iter().filter_map(distance).min()?;
                Some(choices.iter().filter(|id| distance(id) == Some(best)).cloned().collect::<Vec<_>>())
            },
        )
    };
    let picked: Option<Vec<_>> = words.split(|word| EN.common.and.has(&word.text)).map(pick_one).collect();
    Some(picked?.concat())
}

pub fn pick_timer(text: &str, timers: &[Timer]) -> Option<TimerChoice> {
    let words = answer(text);
    let length = (0..words.len()).find_map(|at| time::duration(&words[at..])).map(|(length, _)| length);
    let said = EN.follow_up.padding.remove_from(&words);
    let name = said.iter().map(|word| word.text.as_str()).collect::<Vec<_>>().join(" ");
    let is_named = |timer: &Timer| timer.name.as_deref().is_some_and(|own| words::key(own) == words::key(&name));
    match () {
        () if EN.follow_up.every.is(&said) => Some(TimerChoice { all: true, ..TimerChoice::default() }),
        () if timers.iter().any(is_named) => Some(TimerChoice { name: Some(name), ..TimerChoice::default() }),
        () => timers
            .iter()
            .any(|timer| Some(timer.length) == length && words.len() <= 7)
            .then(|| TimerChoice { length, ..TimerChoice::default() }),
    }
}
