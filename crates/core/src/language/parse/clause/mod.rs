//! One clause of a command: its tokens are sorted into slots, and the slots make an `Operation`.

mod operation;
mod slots;

use std::time::Duration;

use super::{
    description::{Description, Phrase},
    tag::{Particle, Preposition, Property, Verb},
};
use crate::{
    home::{Home, words::Word},
    language::{
        english::{EN, Phrases, TABLES},
        frame::Frame,
        ground::operate::{Operation, Value},
    },
};

#[derive(Debug, Clone, Default)]
pub(crate) struct Clause {
    pub(crate) verb: Option<Verb>,
    pub(crate) particle: Option<Particle>,
    pub(crate) property: Option<Property>,
    direction: Option<i8>,
    /// The direction was said as warmer or cooler.
    is_thermal: bool,
    /// "It's too dark": a remedy, unless the sentence also says what to do.
    pub(crate) complaint: bool,
    values: Vec<Value>,
    /// Whether the number is said with "to" or with "by".
    marker: Option<Preposition>,
    degree: Option<f64>,
    fully: bool,
    pub(crate) is_statement: bool,
    pub(crate) same: bool,
    /// It starts with "no" or "I meant", and so replaces the turn before it.
    pub(crate) corrects: bool,
    pub(crate) negated: bool,
    pub(crate) phrase: Phrase,
    /// "that are on"
    pub(crate) in_state: Option<&'static str>,
    /// "in occupied rooms"
    pub(crate) occupied: Option<bool>,
    pub(crate) delay: Option<Duration>,
    pub(crate) now: bool,
    pub(crate) span: Option<Duration>,
    /// Every word, for choices such as a mode, which may be any word at all.
    pub(crate) words: Vec<Word>,
}

impl Verb {
    /// It gives way to another verb in the same clause: "go to the next track", "start cleaning".
    fn is_weak(self) -> bool {
        matches!(
            self,
            Self::Turn | Self::Set | Self::Make | Self::Want | Self::Ensure | Self::Start | Self::Resume | Self::Toggle
        )
    }
}

impl Clause {
    pub(crate) fn has_bare_number(&self) -> bool {
        matches!(self.values[..], [Value::Number(_, None)]) && self.property.is_none()
    }

    /// The 3 of "no, 3" and of "I meant by 3 degrees".
    pub(crate) fn corrected_amount(&self) -> Option<f64> {
        let is_bare = self.verb.is_none() && self.direction.is_none() && self.phrase.is_empty();
        match (&self.values[..], self.marker) {
            (&[Value::Number(number, _)], None | Some(Preposition::By)) if self.corrects && is_bare => Some(number),
            _ => None,
        }
    }

    /// All that grounding needs to know of it.
    pub(crate) fn frame(self, operation: Operation) -> Frame {
        Frame {
            operation,
            verb: self.verb,
            property: self.property,
            complaint: self.complaint,
            in_state: self.in_state,
            occupied: self.occupied,
            delay: self.delay,
            span: self.span,
            has_bare_number: self.has_bare_number(),
            there: self.says(&EN.common.there),
            points: self.says(&EN.clause.pointing),
            arming: TABLES.arming.iter().find(|(phrases, _)| self.says(phrases)).map(|(_, mode)| mode.as_str()),
            phrase: self.phrase,
        }
    }

    pub(crate) fn says(&self, phrases: &Phrases) -> bool {
        phrases.within(&self.words)
    }

    pub(crate) fn is_only_fully(&self) -> bool {
        self.fully && self.phrase.is_empty() && self.verb.is_none() && !self.has_setting()
    }

    /// "Crank up the AC, it's boiling" asks for more cooling, and so for a lower temperature.
    pub(crate) fn follow_remedy(&mut self, complaint: &Self, home: &Home) {
        let cools = Description::new(&self.phrase, home).kind.is_some_and(|kind| kind.plural() == "air conditioners");
        if cools
            && complaint.property == Some(Property::Temperature)
            && self.direction.is_some()
            && self.values.is_empty()
        {
            self.direction = complaint.direction.or(self.direction);
        }
    }

    pub(crate) fn has_amount(&self) -> bool {
        !self.values.is_empty() || self.degree.is_some() || self.fully
    }

    /// Whether it says nothing, or only a time.
    pub(crate) fn is_blank(&self) -> bool {
        let refers = self.same
            || self.fully
            || self.phrase.pronoun
            || self.negated
            || self.property.is_some()
            || self.occupied.is_some();
        self.phrase.is_empty() && self.verb.is_none() && !self.has_setting() && !refers
    }

    /// Whether it says more about what to do than a weak verb does.
    pub(crate) fn has_setting(&self) -> bool {
        self.particle.is_some() || self.direction.is_some() || !self.values.is_empty()
    }

    pub(crate) fn has_action(&self) -> bool {
        self.has_setting()
            || self
                .verb
                .is_some_and(|verb| !matches!(verb, Verb::Turn | Verb::Set | Verb::Make | Verb::Want | Verb::Ensure))
    }

    /// Takes over what another clause says to do, for "the lamp and the fan".
    pub(crate) fn borrow_action(&mut self, other: &Self) {
        let own = std::mem::take(self);
        *self = Self {
            phrase: own.phrase,
            in_state: own.in_state,
            occupied: own.occupied.or(other.occupied),
            ..other.clone()
        };
        (self.delay, self.span) = (own.delay.or(other.delay), own.span.or(other.span));
        self.negated |= own.negated;
    }

    /// Takes another clause's verb, for "the lamp to 20 and the fan to 50".
    pub(crate) fn borrow_verb(&mut self, other: &Self) {
        if self.verb.is_none() && !self.values.is_empty() && self.property.is_none() {
            (self.verb, self.property) = (
                other.verb,
                other
                    .property
                    .filter(|_| other.values.iter().any(Value::is_amount) && self.values.iter().all(Value::is_amount)),
            );
            self.direction = self.direction.or(other.direction);
        }
    }

    /// Replaces what it says to do with what a correction says.
    pub(crate) fn correct_action(&mut self, correction: &Self) {
        if correction.verb.is_none_or(Verb::is_weak)
            && correction.direction.is_none()
            && !correction.values.is_empty()
            && !self.values.is_empty()
        {
            let colour = |values: &[Value]| !values.iter().all(Value::is_amount);
            self.property =
                correction.property.or(self.property.filter(|_| colour(&self.values) == colour(&correction.values)));
            (self.values, self.marker) = (correction.values.clone(), correction.marker.or(self.marker));
        } else {
            let times = (self.delay, self.span);
            self.borrow_action(correction);
            (self.delay, self.span) = times;
        }
    }
}
