//! What a clause's slots ask for. A statement or a passing remark asks for nothing.

use super::Clause;
use crate::{
    language::{
        Read,
        english::EN,
        ground::operate::{Amount, Operation, Value},
        parse::tag::{Particle, Preposition, Property, Verb},
    },
    plan::{Missing, Rejection},
};

impl Clause {
    /// "I'm cold" and "too warm" ask for something, but "that's cool" and "it's hot today" are only talk.
    fn is_mere_remark(&self) -> bool {
        let excess = self.says(&EN.clause.excess);
        let mild = self.says(&EN.clause.mild) || !self.says(&EN.clause.felt_here);
        self.complaint && (self.says(&EN.clause.contented) || (mild && !excess))
    }

    /// `None` if the clause only names something.
    pub(crate) fn operation(&self) -> Read<Option<Operation>> {
        let verb = self.verb.unwrap_or(Verb::Turn);
        let wishes = matches!(verb, Verb::Want | Verb::Ensure) || self.says(&EN.clause.ensuring);
        // "I'd like an orange" is not about light, and "cool" alone is not about the thermostat.
        let about_nothing = self.phrase.is_empty() && !self.phrase.pronoun;
        let is_talk =
            (verb == Verb::Want && about_nothing && self.property.is_none() && self.says(&EN.clause.indefinite))
                || (self.words.len() == 1 && self.says(&EN.clause.exclamations));
        if is_talk
            || self.is_mere_remark()
            || (self.is_statement && !self.complaint && !wishes)
            || self.property == Some(Property::Battery)
        {
            return Err(Rejection::NotUnderstood);
        }
        if !self.values.is_empty() || self.direction.is_some() {
            return self.setting(verb).map(Some);
        }
        use Operation as Op;
        // "On a bit" is a length or a level, and "all the way on" is a level.
        if self.particle == Some(Particle::On) && (self.degree.is_some() || self.fully) {
            let full = Op::Set(self.property, vec![Value::Level(100.0)]);
            return if self.fully { Ok(Some(full)) } else { Err(Rejection::NotUnderstood) };
        }
        if self.particle == Some(Particle::Off) && self.degree.is_some() && !self.fully {
            return Err(Rejection::NotUnderstood);
        }
        let is_of_sound = || self.says(&EN.clause.the_sound) && !self.says(&EN.clause.sound_makers);
        Ok(Some(match (verb, self.particle, self.property) {
            (Verb::Turn | Verb::Set, Some(Particle::Off), Some(Property::Volume)) => Op::Mute(true),
            (Verb::Turn | Verb::Set, Some(Particle::On), Some(Property::Volume))
            | (Verb::Unmute, None, Some(Property::Volume)) => Op::Mute(false),
            (Verb::Mute, None, Some(Property::Volume)) => Op::Mute(true),
            (Verb::Set, None, Some(Property::Colour)) if !EN.common.set.has(&self.words[0].text) => {
                Op::Set(self.property, vec![Value::AnotherColour])
            }
            (Verb::Set, None, Some(Property::Colour)) => return Err(Rejection::Missing(Missing::Colour)),
            (Verb::Set, None, Some(_)) => return Err(Rejection::Missing(Missing::Value)),
            (_, _, Some(_)) => return Err(Rejection::NotUnderstood),
            (Verb::Off, None, _) if is_of_sound() => Op::Mute(true),
            // "Cut the light on"
            (Verb::Off, Some(Particle::On), _) if self.says(&EN.clause.cutting) => Op::On,
            (Verb::Turn, Some(particle), _) if is_of_sound() => Op::Mute(particle == Particle::Off),
            (Verb::Close | Verb::Off, Some(Particle::Off), _) | (Verb::Off, None, _) => Op::Off,
            (Verb::On, Some(Particle::On) | None, _) => Op::On,
            (verb, Some(Particle::On), _) if verb.is_weak() && verb != Verb::Resume => Op::On,
            (verb, Some(Particle::Off), _) if verb.is_weak() && !matches!(verb, Verb::Resume | Verb::Start) => Op::Off,
            (_, Some(_), _) => return Err(Rejection::NotUnderstood),
            (Verb::Open | Verb::Close, ..) if self.degree.is_some_and(|degree| degree < 1.0) => self.nudge(verb),
            (Verb::Turn | Verb::Set | Verb::Make | Verb::Want | Verb::Ensure, ..) => return Ok(None),
            (Verb::Send, ..) if self.says(&EN.clause.homeward) => Op::Do(Verb::Dock),
            (Verb::Send, ..) => Op::Do(Verb::Clean),
            (Verb::Mute, ..) => Op::Mute(true),
            (Verb::Unmute, ..) => Op::Mute(false),
            (Verb::Tilt, ..) => return Err(Rejection::Missing(Missing::Value)),
            (verb, ..) => Op::Do(verb),
        }))
    }

    /// Adds what "heat it to 70", "up to 21" and "the low to 68" say beside their number.
    fn beside_temperature(&self, verb: Verb, values: &[Value]) -> Vec<Value> {
        match (values, verb, self.direction) {
            (&[number @ Value::Number(..)], Verb::Adjust(Some(Property::Temperature), sign), _) => {
                // "Warm it to 19" asks for warmth, while "heat to 19" only names a set point.
                let warms = sign > 0 && (self.phrase.pronoun || !self.phrase.is_empty());
                let mode = Value::Mode(if sign > 0 { "heat" } else { "cool" });
                [number, mode].into_iter().chain(warms.then_some(Value::Toward(sign))).collect()
            }
            (&[number @ Value::Number(..)], _, Some(sign)) => vec![number, Value::Toward(sign)],
            (&[Value::Level(level), number @ Value::Number(..)], ..) if level != 50.0 && self.marker.is_some() => {
                vec![number, Value::Bound(if level > 50.0 { 1 } else { -1 })]
            }
            _ => values.to_vec(),
        }
    }

    /// "Open the blinds a little"
    fn nudge(&self, verb: Verb) -> Operation {
        Operation::Adjust(Some(Property::Position), if verb == Verb::Open { 1 } else { -1 }, Amount::Steps(Some(1.0)))
    }

    /// An operation with an amount or a direction.
    fn setting(&self, verb: Verb) -> Read<Operation> {
        let only_direction = self.values.is_empty() && self.property.is_none() && self.degree.is_none();
        if only_direction && EN.clause.powering.starts(&self.words) {
            return Ok(if self.direction == Some(1) { Operation::On } else { Operation::Off });
        }
        let cuts = verb == Verb::Off && self.says(&EN.clause.cutting);
        let property = match verb {
            Verb::Clean if only_direction && self.direction == Some(1) => return Ok(Operation::Do(verb)),
            Verb::Send | Verb::Press => self.property,
            Verb::Off if cuts => self.property,
            Verb::Open | Verb::Close if self.values.is_empty() && self.degree.is_some() => return Ok(self.nudge(verb)),
            Verb::Open | Verb::Close if self.values.is_empty() => return Ok(Operation::Do(verb)),
            Verb::Lock if self.values.is_empty() && self.direction == Some(1) => return Ok(Operation::Do(verb)),
            Verb::Start if self.values.is_empty() && self.direction == Some(1) => return Ok(Operation::Do(verb)),
            Verb::Open | Verb::Close => Some(Property::Position),
            Verb::Tilt => Some(Property::Tilt),
            Verb::Light => {
                self.property.or(Some(Property::Brightness).filter(|_| self.values.iter().all(Value::is_amount)))
            }
            Verb::On | Verb::Adjust(..) => self.property,
            _ if verb.is_weak() && verb != Verb::Resume => self.property,
            _ => return Err(Rejection::NotUnderstood),
        };
        if self.particle == Some(Particle::Off) || self.values.len() > 2 {
            return Err(Rejection::NotUnderstood);
        }
        let absolute = matches!(self.marker, Some(Preposition::To | Preposition::At));
        let by = self.marker == Some(Preposition::By);
        let direction = self.direction.or(match verb {
            Verb::Open if by => Some(1),
            Verb::Close | Verb::Off if by => Some(-1),
            _ => None,
        });
        Ok(match (direction, self.values.as_slice()) {
            (Some(sign), []) if self.fully => Operation::Adjust(property, sign, Amount::Fully),
            (Some(sign), []) => Operation::Adjust(property, sign, Amount::Steps(self.degree)),
            (Some(sign), &[Value::Level(level)]) if by => {
                Operation::Adjust(property, sign, Amount::Share(level / 100.0))
            }
            // "Dim the lights 20 percent" is a step, and "dim the lights halfway" is a level.
            (Some(sign), &[Value::Number(number, unit)]) if !absolute => {
                Operation::Adjust(property, sign, Amount::By(number, unit))
            }
            (None, _) if by => return Err(Rejection::NotUnderstood),
            (None, &[Value::Number(number, unit)]) if verb == Verb::Close && !absolute => {
                Operation::Set(property, vec![Value::Number(100.0 - number, unit)])
            }
            (None, &[Value::Level(level)]) if verb == Verb::Close && !absolute => {
                Operation::Set(property, vec![Value::Number(100.0 - level, None)])
            }
            (_, values) => Operation::Set(property, self.beside_temperature(verb, values)),
        })
    }
}
