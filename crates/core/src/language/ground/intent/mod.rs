//! One of Home Assistant's built-in intents as a `Plan`, whatever language it was said in.
//! An intent or a slot that is not known here rejects the sentence; it is never run as it stands.

mod devices;
mod targets;
#[cfg(test)]
mod tests;
mod timers;

use serde_json::{Map, Value};

use super::{ambient, devices::Reach};
use crate::language::{Control, Focus, Meaning, Read, Situation};
use crate::{
    home::{Entity, EntityId},
    plan::{Action, Condition, Form, HandOver, Plan, Quantifier, Query, Reading, Rejection, Test},
};

/// The slots that say which devices are meant.
const TARGET_SLOTS: [&str; 5] = ["name", "area", "floor", "domain", "device_class"];
const FREE_SLOTS: [&str; 3] = ["search_query", "item", "message"];
const UNKNOWN: Rejection = Rejection::NotUnderstood;

/// What Home Assistant recognised.
#[derive(Debug, Clone, Default)]
pub struct Intent {
    pub name: String,
    pub slots: Map<String, Value>,
    /// The entities that Home Assistant would consider, of any domain.
    pub targets: Vec<EntityId>,
    /// The sentence names no place, and is about the speaker's.
    pub here: bool,
}

impl Intent {
    /// Whether it only answers.
    pub fn changes_nothing(&self) -> bool {
        self.name.starts_with("HassGet")
            || matches!(self.name.as_str(), "HassClimateGetTemperature" | "HassRespond" | "HassNevermind")
    }

    /// Whether its sentence takes any words at all in some place, such as a song's title.
    pub fn has_free_words(&self) -> bool {
        let names_a_timer = self.name.contains("Timer") && self.slots.contains_key("name");
        names_a_timer || FREE_SLOTS.iter().any(|slot| self.slots.contains_key(*slot))
    }

    /// The words that a timer is to carry out, which must be recognised in their turn.
    pub fn delayed_words(&self) -> Option<&str> {
        self.text("conversation_command").filter(|_| self.name == "HassStartTimer")
    }

    pub fn text(&self, slot: &str) -> Option<&str> {
        self.slots.get(slot)?.as_str().map(str::trim).filter(|text| !text.is_empty())
    }

    /// The same devices, asked about.
    pub fn as_question(&self) -> Self {
        let mut slots = self.slots.clone();
        slots.retain(|slot, _| TARGET_SLOTS.contains(&slot.as_str()));
        Self { name: "HassGetState".into(), slots, ..self.clone() }
    }

    /// `later` is the intent of its `delayed_words`.
    pub fn read(&self, later: Option<&Self>, situation: &Situation) -> Read<Meaning> {
        let plan = match (self.name.as_str(), self.delayed_words()) {
            ("HassNevermind", _) => return Ok(Meaning::Control(Control::No)),
            (_, Some(_)) => {
                self.has_only(&["hours", "minutes", "seconds", "conversation_command"])?;
                let (mut plan, delay) = (later.ok_or(UNKNOWN)?.plan(situation)?, self.length("")?.ok_or(UNKNOWN)?);
                for step in &mut plan.steps {
                    step.call().ok_or(UNKNOWN)?;
                    step.delay = Some(delay);
                }
                plan
            }
            _ => self.plan(situation)?,
        };
        Ok(Meaning::Do { focus: Some(Focus::on(&plan)), plan, reply: None })
    }

    fn plan(&self, situation: &Situation) -> Read<Plan> {
        let action = match self.name.as_str() {
            name if name.contains("Timer") => Action::Timer(self.timer(situation)?),
            "HassBroadcast" => {
                self.has_only(&["message"])?;
                Action::Announce(self.text("message").ok_or(UNKNOWN)?.into())
            }
            _ if self.changes_nothing() => Action::Query(self.query(situation)?),
            _ => return Ok(Plan::of(self.calls(situation)?.into_iter().map(Action::Call))),
        };
        Ok(Plan::of([action]))
    }

    fn query(&self, situation: &Situation) -> Read<Query> {
        self.has_targets_and(&["state"])?;
        Ok(match self.name.as_str() {
            "HassGetCurrentTime" => Query::Time,
            "HassGetCurrentDate" => Query::Date,
            "HassGetWeather" => {
                let is_homes =
                    |station: &Entity| ambient::weather(situation.home).is_some_and(|own| own.id == station.id);
                Query::Weather(self.one(&["weather"], Reach::Home, &is_homes, situation)?.id.clone())
            }
            "HassClimateGetTemperature" => Query::Read(self.thermometers(situation)?),
            "HassGetState" => {
                let entities = self.all(&[], situation)?;
                let readings: Vec<_> = entities.iter().map(|entity| Reading::of(entity, None)).collect();
                match self.text("state").filter(|_| readings.len() > 1) {
                    // Home Assistant does not tell "which", "any" and "all" apart, and "which" answers them all.
                    Some(state) => Query::Test {
                        condition: Condition { readings, test: Test::Is(state.into()), quantifier: Quantifier::Any },
                        form: Form::Which,
                        noun: "devices".into(),
                    },
                    None => Query::Read(readings),
                }
            }
            _ => return Err(UNKNOWN),
        })
    }

    /// A room's own sensor, or else a thermostat.
    fn thermometers(&self, situation: &Situation) -> Read<Vec<Reading>> {
        let home = situation.home;
        let areas = self.place(home)?.or_else(|| situation.area.map(|area| vec![area.clone()])).unwrap_or_default();
        let own = areas.iter().find_map(|area| ambient::in_room(area, "temperature", home));
        let reading = match own.filter(|_| self.text("name").is_none()) {
            Some(reading) => reading,
            None => {
                Reading::of(self.one(&["climate"], Reach::Home, &|_| true, situation)?, Some("current_temperature"))
            }
        };
        Ok(vec![reading])
    }

    /// Custom sentences may give a number as text.
    fn number(&self, slot: &str) -> Read<Option<f64>> {
        let parse = |value: &Value| value.as_f64().or_else(|| value.as_str()?.trim().parse().ok());
        self.slots.get(slot).map(|value| parse(value).filter(|n: &f64| n.is_finite()).ok_or(UNKNOWN)).transpose()
    }

    /// A slot that is left over may change the meaning.
    fn has_only(&self, known: &[&str]) -> Read<()> {
        self.slots.keys().all(|slot| known.contains(&slot.as_str())).then_some(()).ok_or(UNKNOWN)
    }

    fn has_targets_and(&self, known: &[&str]) -> Read<()> {
        self.has_only(&[&TARGET_SLOTS, known].concat())
    }
}

impl Meaning {
    /// What it does cannot be seen, so a later "it" is about nothing.
    pub fn handing_over(sentence: HandOver) -> Self {
        Self::Do { plan: Plan::of([Action::HandOver(sentence)]), focus: Some(Focus::other()), reply: None }
    }
}
