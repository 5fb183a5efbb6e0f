//! One clause of a command: its tokens are sorted into slots, and the slots make an `Operation`.
//! Two tokens that want the same slot and disagree reject the clause.

use std::time::Duration;

use super::{
    Read,
    description::Phrase,
    english::Phrases,
    operate::{Amount, Operation, Value},
    tag::{Particle, Preposition, Property, Tag, Token, Unit, Verb},
};
use crate::{
    home::words::Word,
    plan::{Missing, Rejection},
};

#[derive(Debug, Clone, Default)]
pub(super) struct Clause {
    pub(super) verb: Option<Verb>,
    pub(super) particle: Option<Particle>,
    pub(super) property: Option<Property>,
    direction: Option<i8>,
    /// "It's too dark": a remedy, unless the sentence also says what to do.
    pub(super) complaint: bool,
    values: Vec<Value>,
    /// Whether the number is said with "to" or with "by".
    marker: Option<Preposition>,
    degree: Option<f64>,
    fully: bool,
    pub(super) is_statement: bool,
    pub(super) same: bool,
    pub(super) negated: bool,
    pub(super) phrase: Phrase,
    /// "that are on"
    pub(super) in_state: Option<&'static str>,
    /// "in occupied rooms"
    pub(super) occupied: Option<bool>,
    pub(super) delay: Option<Duration>,
    pub(super) now: bool,
    pub(super) span: Option<Duration>,
    /// Every word, for choices such as a mode, which may be any word at all.
    pub(super) words: Vec<Word>,
}

fn fill<T: PartialEq>(slot: &mut Option<T>, value: T) -> Read<()> {
    match slot.replace(value) {
        Some(earlier) if Some(&earlier) != slot.as_ref() => Err(Rejection::NotUnderstood),
        _ => Ok(()),
    }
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
    pub(super) fn read(tokens: &[Token]) -> Read<Self> {
        let mut clause =
            Self { words: tokens.iter().flat_map(|token| token.words).cloned().collect(), ..Self::default() };
        let tokens: Vec<_> = tokens.iter().copied().filter(|token| token.tag != Tag::Filler).collect();
        let mut at = 0;
        while at < tokens.len() {
            at += clause.take(&tokens, at)?;
        }
        // "Set the volume at 7" has no time in it.
        let bare_time =
            tokens.iter().find_map(|token| if let Tag::Delay(_, number) = token.tag { number } else { None });
        if let Some(number) = bare_time.filter(|_| clause.verb == Some(Verb::Set) && !clause.has_setting()) {
            (clause.delay, clause.values) = (None, vec![Value::Number(number, None)]);
        }
        Ok(clause)
    }

    /// Takes the token at `at`, with any that belong to it, and returns how many that was.
    fn take(&mut self, tokens: &[Token], at: usize) -> Read<usize> {
        let token = tokens[at];
        let tag = |at: usize| tokens.get(at).map(|token| token.tag);
        let skip_articles = |mut range: std::iter::Rev<std::ops::Range<usize>>| {
            range.find_map(|at| tag(at).filter(|tag| *tag != Tag::Article))
        };
        let (before, next) = (skip_articles((0..at).rev()), tag(at + 1));
        let as_noun = Token { tag: Tag::Noun, ..token };
        let names_rooms =
            |at: usize| tokens.get(at).is_some_and(|token| matches!(token.words[0].stem().as_str(), "room" | "area"));
        match token.tag {
            // "Put the heating on 21"
            Tag::Particle(Particle::On)
                if matches!(next, Some(Tag::Number(_) | Tag::Level(_))) && before == Some(Tag::Noun) => {}
            // "on the first floor", "on the TV"
            Tag::Particle(Particle::On) if self.is_preposition(tokens, at) => {
                self.phrase.take(Token { tag: Tag::Preposition(Preposition::Other), ..token });
            }
            // "Take two degrees off the heating"
            Tag::Particle(Particle::Off) if matches!(before, Some(Tag::Unit(_))) && next == Some(Tag::Article) => {
                fill(&mut self.direction, -1)?
            }
            // "Set the vacuum off" starts it.
            Tag::Particle(Particle::Off)
                if self.words[0].text == "set"
                    && before != Some(Tag::Preposition(Preposition::To))
                    && next.is_some() =>
            {
                return Err(Rejection::NotUnderstood);
            }
            Tag::Particle(Particle::Up) => fill(&mut self.direction, 1)?,
            Tag::Particle(Particle::Down) => fill(&mut self.direction, -1)?,
            Tag::Particle(particle) => fill(&mut self.particle, particle)?,
            Tag::Comparative(property, sign) => self.take_direction(Some(property), sign)?,
            // "Set the lamp to warm"
            Tag::Feeling(Property::Temperature, sign) | Tag::Verb(Verb::Adjust(Some(Property::Temperature), sign))
                if self.names_light() =>
            {
                let warm = (sign > 0) == matches!(token.tag, Tag::Verb(_));
                self.values.push(Value::White(if warm { 2700 } else { 4000 }));
            }
            Tag::Feeling(property, sign) => {
                // "Make it bright" asks for the thing that "too bright" complains of.
                self.complaint = self.verb.is_none();
                if self.complaint
                    && !self.is_statement
                    && token.words.len() == 1
                    && self.degree.is_none()
                    && next.is_none_or(|tag| tag != Tag::Article)
                {
                    return Err(Rejection::NotUnderstood);
                }
                self.complaint &= next != Some(Tag::Article) || token.words.len() > 1;
                self.take_direction(Some(property), if self.complaint { sign } else { -sign })?;
            }
            // With no verb before it, "garage door open" may as well be a question.
            Tag::Verb(Verb::Open) if self.verb.is_none() && before == Some(Tag::Noun) && next.is_none() => {
                return Err(Rejection::NotUnderstood);
            }
            Tag::Verb(verb) => self.take_verb(verb)?,
            Tag::Property(property) => self.take_property(property)?,
            // "from blue to white": only where it ends up matters.
            Tag::Number(_) | Tag::Colour(_) | Tag::White(_) if before == Some(Tag::Preposition(Preposition::From)) => {
                return Ok(1 + usize::from(matches!(next, Some(Tag::Unit(_)))));
            }
            Tag::Number(number) => {
                let unit = if let Some(Tag::Unit(unit)) = next { Some(unit) } else { None };
                if unit.is_none()
                    && token.words[0].text == "1"
                    && next != Some(Tag::Noun)
                    && matches!(tag(at.wrapping_sub(1)), Some(Tag::Verb(Verb::Next | Verb::Previous)))
                        | (tag(at.wrapping_sub(1)) == Some(Tag::Pronoun) && token.words[0].span.len() > 1)
                {
                    return Ok(1);
                }
                if unit.is_none() && self.is_part_of_name(tokens, at) {
                    self.phrase.take(as_noun);
                    return Ok(1);
                }
                self.take_value(Value::Number(number, unit), before);
                return Ok(1 + usize::from(unit.is_some()));
            }
            Tag::Unit(unit @ Unit::Degrees(_)) if tag(at.wrapping_sub(1)) == Some(Tag::Article) => {
                let by = if self.marker.is_some() || before == Some(Tag::Preposition(Preposition::To)) {
                    None
                } else {
                    Some(Tag::Preposition(Preposition::By))
                };
                self.take_value(Value::Number(1.0, Some(unit)), by);
            }
            Tag::Level(level)
                if matches!(
                    tokens[at + 1..],
                    [Token { tag: Tag::Article, .. }, Token { tag: Tag::Unit(_), .. }, ..]
                ) =>
            {
                self.take_value(Value::Number(level / 100.0, Some(Unit::Degrees(None))), before);
                return Ok(3);
            }
            // "The red lamp" is a name, but "I want red light" is a wish.
            Tag::Colour(_) | Tag::White(_) | Tag::Level(_)
                if next == Some(Tag::Noun) && self.is_attribute(tokens, at) =>
            {
                _ = self.phrase.take(as_noun)
            }
            Tag::Level(level) => self.take_value(Value::Level(level), before),
            Tag::Colour(rgb) => self.values.push(Value::Colour(rgb)),
            Tag::White(kelvin) => self.values.push(Value::White(kelvin)),
            Tag::Another => self.values.push(Value::AnotherColour),
            Tag::Degree(degree) => self.degree = Some(degree),
            Tag::Fully => self.fully = true,
            Tag::Relative => return self.take_relative(next).map(|()| 2),
            Tag::State(word @ ("occupied" | "clear")) if names_rooms(at + 1) => {
                self.occupied = Some(word == "occupied");
                return Ok(2);
            }
            Tag::State(word) => self.take_state(word, as_noun)?,
            Tag::Too if next.is_none() => self.same = true,
            Tag::Be | Tag::ItIs | Tag::Too => self.is_statement = true,
            Tag::Same => self.same = true,
            Tag::Not => self.negated = true,
            Tag::Now => self.now = true,
            Tag::Delay(wait, _) => fill(&mut self.delay, wait)?,
            Tag::Span(length) => fill(&mut self.span, length)?,
            _ if self.phrase.take(token) => {}
            _ => return Err(Rejection::NotUnderstood),
        }
        Ok(1)
    }

    fn names_light(&self) -> bool {
        self.verb.is_some()
            && self.phrase.nouns.iter().any(|noun| matches!(noun.stem.as_str(), "light" | "lighting" | "lamp"))
    }

    fn take_verb(&mut self, verb: Verb) -> Read<()> {
        if let Verb::Adjust(property, sign) = verb {
            self.take_direction(property, sign)?;
        }
        match self.verb {
            // "skip back", "return to the previous track"
            Some(Verb::Next | Verb::Dock) if verb == Verb::Previous => self.verb = Some(verb),
            Some(Verb::Previous) if verb == Verb::Dock => self.verb = Some(verb),
            Some(Verb::Send) => self.verb = Some(verb),
            Some(earlier) if earlier.is_weak() && !(verb.is_weak() && earlier == Verb::Start) => self.verb = Some(verb),
            Some(Verb::Leave) | Some(Verb::Start) => {}
            _ => fill(&mut self.verb, verb)?,
        }
        Ok(())
    }

    fn take_direction(&mut self, property: Option<Property>, sign: i8) -> Read<()> {
        property.map_or(Ok(()), |property| self.take_property(property))?;
        fill(&mut self.direction, sign)
    }

    fn take_property(&mut self, property: Property) -> Read<()> {
        use Property::*;
        match (self.property, property) {
            (Some(Colour | White), Temperature) | (Some(Temperature), Colour | White) => self.property = Some(White),
            (_, Target) => fill(&mut self.property, Temperature)?,
            _ => fill(&mut self.property, property)?,
        }
        Ok(())
    }

    fn take_value(&mut self, value: Value, before: Option<Tag>) {
        self.values.push(value);
        if let Some(Tag::Preposition(marker)) = before {
            self.marker = Some(marker);
        }
    }

    fn take_relative(&mut self, next: Option<Tag>) -> Read<()> {
        match next {
            Some(Tag::State(word @ ("occupied" | "clear"))) => {
                self.phrase.nouns.retain(|noun| noun.stem != "room");
                self.occupied = Some(word == "occupied");
            }
            Some(Tag::State(word)) => self.in_state = Some(word),
            Some(Tag::Particle(Particle::On)) => self.in_state = Some("on"),
            Some(Tag::Particle(Particle::Off)) => self.in_state = Some("off"),
            Some(Tag::Verb(Verb::Open)) => self.in_state = Some("open"),
            _ => return Err(Rejection::NotUnderstood),
        }
        Ok(())
    }

    /// "I want the door locked", "set the coffee maker running", "stop playing", "arm away"
    fn take_state(&mut self, word: &str, as_noun: Token) -> Read<()> {
        let verb = match (self.verb, word) {
            (Some(Verb::Stop | Verb::Pause | Verb::Start | Verb::Resume), "playing") => {
                self.phrase.nouns.push(super::description::Noun::new("music"));
                return Ok(());
            }
            (Some(Verb::Arm | Verb::Leave), _) | (_, "away") => {
                self.phrase.take(as_noun);
                return Ok(());
            }
            (Some(verb), _) if !verb.is_weak() => return Err(Rejection::NotUnderstood),
            (Some(_), "closed") => Verb::Close,
            (Some(_), "open") => Verb::Open,
            (Some(_), "locked") => Verb::Lock,
            (Some(_), "unlocked") => Verb::Unlock,
            (Some(_), "running" | "on") => Verb::Start,
            (Some(_), "paused") => Verb::Pause,
            (Some(_), "muted") => Verb::Mute,
            _ => return Err(Rejection::NotUnderstood),
        };
        (self.verb, self.is_statement) = (Some(verb), false);
        Ok(())
    }

    fn is_preposition(&self, tokens: &[Token], at: usize) -> bool {
        let tag = |at: usize| tokens.get(at).map(|token| token.tag);
        let leads_phrase = matches!(tag(at + 1), Some(Tag::Article | Tag::Noun | Tag::All));
        let follows_verb = at > 0 && matches!(tag(at - 1), Some(Tag::Verb(Verb::Turn | Verb::Toggle)));
        let says_otherwise = |(other, token): (usize, &Token)| match token.tag {
            Tag::Particle(Particle::On) => {
                other != at && (self.particle.is_some() || !matches!(tag(other + 1), Some(Tag::Article | Tag::Noun)))
            }
            Tag::Verb(verb) => !matches!(verb, Verb::Turn | Verb::Want | Verb::Ensure | Verb::Leave | Verb::Toggle),
            Tag::Particle(_)
            | Tag::Property(_)
            | Tag::Comparative(..)
            | Tag::Feeling(..)
            | Tag::Unit(_)
            | Tag::Colour(_) => true,
            _ => false,
        };
        // With no verb, "the light on the porch" only names a thing.
        let only_names = self.verb.is_none() && tag(at + 1) == Some(Tag::Article);
        leads_phrase && !follows_verb && (only_names || tokens.iter().enumerate().any(says_otherwise))
    }

    /// The 2 of "turn on lamp 2", but not the 72 of "thermostat 72".
    fn is_part_of_name(&self, tokens: &[Token], at: usize) -> bool {
        let tag = |at: usize| tokens.get(at).map(|token| token.tag);
        let says_what_to_do = |(other, token): (usize, &Token)| match token.tag {
            Tag::Verb(verb) => !verb.is_weak() || verb == Verb::Start,
            Tag::Particle(particle) => matches!(particle, Particle::On | Particle::Off) || other > at,
            Tag::Number(_) => other > at,
            Tag::Level(_) | Tag::Colour(_) | Tag::White(_) | Tag::Comparative(..) => true,
            _ => false,
        };
        let marked = matches!(
            tag(at.wrapping_sub(1)),
            Some(Tag::Preposition(Preposition::To | Preposition::At | Preposition::By))
        );
        let after_noun = tag(at.wrapping_sub(1)) == Some(Tag::Noun);
        !marked && (tag(at + 1) == Some(Tag::Noun) || (after_noun && tokens.iter().enumerate().any(says_what_to_do)))
    }

    fn is_attribute(&self, tokens: &[Token], at: usize) -> bool {
        let before = tokens[..at].last().map(|token| token.tag);
        let is_value = matches!(before, None | Some(Tag::Noun | Tag::Preposition(Preposition::To | Preposition::At)));
        let wished =
            self.verb == Some(Verb::Want) && tokens[..at].last().is_some_and(|token| token.words[0].text != "the");
        let an_order = before.is_none() && tokens.len() == 2 && matches!(tokens[at].tag, Tag::Level(_));
        !(wished || an_order || (is_value && before.is_some()))
    }

    pub(super) fn has_bare_number(&self) -> bool {
        matches!(self.values[..], [Value::Number(_, None)]) && self.property.is_none()
    }

    pub(super) fn says(&self, phrases: &'static str) -> bool {
        Phrases(phrases).within(&self.words)
    }

    /// "I'm cold" and "too warm" ask for something, but "that's cool" and "it's hot today" are only talk.
    fn is_mere_remark(&self) -> bool {
        let excess = self.says("too, a bit, a little, not, cant, cannot, barely, hard to see");
        let mild = self.says("cool, warm, quiet, thats, that is")
            || !self.says("its, it is, it feels, im, i am, i feel, were, we are, room, here, lights, light");
        self.complaint && (self.says("nice, lovely, today") || (mild && !excess))
    }

    /// Whether it says nothing, or only a time.
    pub(super) fn is_blank(&self) -> bool {
        let refers =
            self.same || self.phrase.pronoun || self.negated || self.property.is_some() || self.occupied.is_some();
        self.phrase.is_empty() && self.verb.is_none() && !self.has_setting() && !refers
    }

    /// Whether it says more about what to do than a weak verb does.
    pub(super) fn has_setting(&self) -> bool {
        self.particle.is_some() || self.direction.is_some() || !self.values.is_empty()
    }

    pub(super) fn has_action(&self) -> bool {
        self.has_setting()
            || self
                .verb
                .is_some_and(|verb| !matches!(verb, Verb::Turn | Verb::Set | Verb::Make | Verb::Want | Verb::Ensure))
    }

    /// Takes over what another clause says to do, for "the lamp and the fan".
    pub(super) fn borrow_action(&mut self, other: &Self) {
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
    pub(super) fn borrow_verb(&mut self, other: &Self) {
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
    pub(super) fn correct_action(&mut self, correction: &Self) {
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

    /// `None` if the clause only names something.
    pub(super) fn operation(&self) -> Read<Option<Operation>> {
        let verb = self.verb.unwrap_or(Verb::Turn);
        let wishes = matches!(verb, Verb::Want | Verb::Ensure)
            || self.words.iter().any(|word| word.text == "sure" || word.text == "ensure");
        // "I'd like an orange" is not about light, and "cool" alone is not about the thermostat.
        let about_nothing = self.phrase.is_empty() && !self.phrase.pronoun;
        let is_talk = (verb == Verb::Want && about_nothing && self.property.is_none() && self.says("a, an, some"))
            || (self.words.len() == 1 && self.says("cool, warm"));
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
        Ok(Some(match (verb, self.particle, self.property) {
            (Verb::Turn | Verb::Set, Some(Particle::Off), Some(Property::Volume)) => Op::Mute(true),
            (Verb::Turn | Verb::Set, Some(Particle::On), Some(Property::Volume))
            | (Verb::Unmute, None, Some(Property::Volume)) => Op::Mute(false),
            (Verb::Mute, None, Some(Property::Volume)) => Op::Mute(true),
            (Verb::Set, None, Some(Property::Colour)) if self.words[0].text != "set" => {
                Op::Set(self.property, vec![Value::AnotherColour])
            }
            (Verb::Set, None, Some(Property::Colour)) => return Err(Rejection::Missing(Missing::Colour)),
            (Verb::Set, None, Some(_)) => return Err(Rejection::Missing(Missing::Value)),
            (_, _, Some(_)) => return Err(Rejection::NotUnderstood),
            (Verb::Turn, Some(particle), _) if self.says("the sound") => Op::Mute(particle == Particle::Off),
            (Verb::Close | Verb::Off, Some(Particle::Off), _) | (Verb::Off, None, _) => Op::Off,
            (Verb::On, Some(Particle::On) | None, _) => Op::On,
            (verb, Some(Particle::On), _) if verb.is_weak() && verb != Verb::Resume => Op::On,
            (verb, Some(Particle::Off), _) if verb.is_weak() && !matches!(verb, Verb::Resume | Verb::Start) => Op::Off,
            (_, Some(_), _) => return Err(Rejection::NotUnderstood),
            (Verb::Open | Verb::Close, ..) if self.degree.is_some_and(|degree| degree < 1.0) => self.nudge(verb),
            (Verb::Turn | Verb::Set | Verb::Make | Verb::Want | Verb::Ensure, ..) => return Ok(None),
            (Verb::Send, ..) if self.words.iter().any(|word| word.text == "back" || word.text == "home") => {
                Op::Do(Verb::Dock)
            }
            (Verb::Send, ..) => Op::Do(Verb::Clean),
            (Verb::Mute, ..) => Op::Mute(true),
            (Verb::Unmute, ..) => Op::Mute(false),
            (Verb::Tilt, ..) => return Err(Rejection::Missing(Missing::Value)),
            (verb, ..) => Op::Do(verb),
        }))
    }

    /// "Open the blinds a little"
    fn nudge(&self, verb: Verb) -> Operation {
        Operation::Adjust(Some(Property::Position), if verb == Verb::Open { 1 } else { -1 }, Amount::Steps(Some(1.0)))
    }

    /// An operation with an amount or a direction.
    fn setting(&self, verb: Verb) -> Read<Operation> {
        let property = match verb {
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
            Verb::Close if by => Some(-1),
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
            (_, values) => Operation::Set(property, values.to_vec()),
        })
    }
}
