//! What a thermostat is sent: its mode, its set point or one end of its range, and its fan's speed.
//! A number that was said of heating never lands on the set point for cooling, nor the other way round.

use super::{
    adjust,
    kinds::Kind,
    operate::{Amount, Operation, Value},
};
use crate::{
    home::{Entity, Home, Scale},
    language::{
        Read,
        parse::tag::{Property, Unit, Verb},
    },
    plan::{
        Call, Missing, Rejection,
        services::{feature, unsupported},
    },
};

/// A thermostat's fan speeds, slowest first.
const SPEEDS: [&str; 9] = ["quiet", "silent", "low", "medium_low", "medium", "mid", "middle", "medium_high", "high"];

/// In degrees Celsius.
const LONGEST_STEP: f64 = 5.0;

#[derive(Clone, Copy, PartialEq)]
enum Side {
    Heat,
    Cool,
}

impl Side {
    fn of(mode: &str) -> Option<Self> {
        match mode {
            "heat" | "heating" => Some(Self::Heat),
            "cool" | "cooling" => Some(Self::Cool),
            _ => None,
        }
    }

    fn mode(self) -> &'static str {
        if self == Self::Heat { "heat" } else { "cool" }
    }

    /// The way in which it moves the room's temperature.
    fn sign(self) -> f64 {
        if self == Self::Heat { 1.0 } else { -1.0 }
    }
}

struct Thermostat<'a> {
    entity: &'a Entity,
    home: &'a Home,
}

/// `None` for an operation that needs no more than the table of devices gives.
pub(crate) fn calls(
    operation: &Operation,
    kind: Option<&'static Kind>,
    entity: &Entity,
    home: &Home,
) -> Option<Read<Vec<Call>>> {
    let thermostat = Thermostat { entity, home };
    match (kind.is_some_and(|kind| kind.is("fans")), operation.property()) {
        (true, None) | (_, Some(Property::Speed)) => return Some(thermostat.fan(operation)),
        (true, _) => return Some(Err(unsupported(entity, "set its fan to that"))),
        (false, _) => {}
    }
    let side = kind.and_then(|kind| Side::of(kind.mode.as_ref()?));
    // To its owners, a heat pump is "the AC" in winter too.
    let is_its_name = kind.is_some_and(|kind| kind.is("air conditioners") && kind.is_name_of(entity, home));
    let binding = side.filter(|_| !is_its_name || entity.state.value == "off");
    match operation {
        Operation::On | Operation::Do(Verb::Start) => thermostat.start(side).map(|call| Ok(vec![call])),
        Operation::Off | Operation::Do(Verb::Stop) => thermostat.opposes(binding?).then(|| Err(thermostat.is_busy())),
        _ if entity.state.is_unavailable() || operation.property() == Some(Property::Humidity) => None,
        Operation::Set(None, values) if matches!(values[..], [Value::Level(_)]) && is_its_name => {
            Some(thermostat.fan(operation))
        }
        Operation::Set(None | Some(Property::Temperature), values) => thermostat.set(values, binding),
        // To some, "turn up the AC" is colder, and to others warmer.
        Operation::Adjust(None, 1, Amount::Steps(_)) if side == Some(Side::Cool) && entity.state.value != "heat" => {
            Some(Err(Rejection::Missing(Missing::Value)))
        }
        Operation::Adjust(None | Some(Property::Temperature), sign, amount) => thermostat.step(*sign, *amount, binding),
        _ => None,
    }
}

impl Thermostat<'_> {
    fn number(&self, attribute: &str) -> Option<f64> {
        self.entity.state.number(attribute)
    }

    fn mode(&self) -> &str {
        &self.entity.state.value
    }

    fn has_mode(&self, mode: &str) -> bool {
        self.entity.state.list("hvac_modes").any(|own| own == mode)
    }

    fn switch_to(&self, mode: &str) -> Call {
        Call::on(&self.entity.id, "set_hvac_mode").with("hvac_mode", mode)
    }

    fn serves(&self, side: Side) -> bool {
        [side.mode(), "heat_cool", "auto"].contains(&self.mode())
    }

    fn opposes(&self, side: Side) -> bool {
        Side::of(self.mode()).is_some_and(|own| own != side)
    }

    fn is_busy(&self) -> Rejection {
        unsupported(self.entity, &format!("do that, because it is set to {}", self.mode()))
    }

    fn start(&self, side: Option<Side>) -> Option<Call> {
        let is_on = self.mode() != "off" && self.entity.state.is_known();
        match side {
            Some(side) if self.serves(side) => Some(self.switch_to(self.mode())),
            Some(side) => {
                let mode = [side.mode(), "heat_cool", "auto"].into_iter().find(|mode| self.has_mode(mode));
                Some(self.switch_to(mode.unwrap_or(side.mode())))
            }
            None => (is_on && !self.entity.supports(feature::CLIMATE_ON)).then(|| self.switch_to(self.mode())),
        }
    }

    /// The two temperatures that it keeps between, if it has no single one.
    fn range(&self) -> Option<(f64, f64)> {
        let is_single = self.entity.supports(feature::TARGET_TEMPERATURE) && self.number("temperature").is_some();
        let keeps_between = !is_single || (self.mode() == "heat_cool" && self.entity.supports(feature::TARGET_RANGE));
        self.number("target_temp_low").zip(self.number("target_temp_high")).filter(|_| keeps_between)
    }

    /// The end of the range that is at work, or that the room is nearer to.
    fn season(&self, (low, high): (f64, f64)) -> Side {
        let at_work = self.entity.state.text("hvac_action").and_then(Side::of).or(Side::of(self.mode()));
        let is_warm = self.number("current_temperature").is_some_and(|now| now > (low + high) / 2.0);
        at_work.unwrap_or(if is_warm { Side::Cool } else { Side::Heat })
    }

    fn set_point(&self, side: Side) -> Option<f64> {
        self.range().map(|(low, high)| if side == Side::Heat { low } else { high }).or(self.number("temperature"))
    }

    fn between(&self, low: f64, high: f64) -> Call {
        Call::on(&self.entity.id, "set_temperature").with("target_temp_low", low).with("target_temp_high", high)
    }

    /// The other end of a range moves only as far as it must.
    fn aim(&self, side: Side, goal: f64) -> Call {
        let gap = if self.home.locale.scale == Scale::Celsius { 2.0 } else { 3.0 };
        let (min, max) = (self.number("min_temp").unwrap_or(f64::MIN), self.number("max_temp").unwrap_or(f64::MAX));
        match (self.range(), side) {
            (Some((_, high)), Side::Heat) => self.between(goal, if high > goal { high } else { max.min(goal + gap) }),
            (Some((low, _)), Side::Cool) => self.between(if low < goal { low } else { min.max(goal - gap) }, goal),
            (None, _) => Call::on(&self.entity.id, "set_temperature").with("temperature", goal),
        }
    }

    fn set(&self, values: &[Value], named: Option<Side>) -> Option<Read<Vec<Call>>> {
        let (mut goal, mut said, mut bound, mut toward) = (None, None, None, None);
        for value in values {
            match *value {
                Value::Number(number, unit @ (None | Some(Unit::Degrees(_)))) if goal.is_none() => {
                    goal = Some(adjust::in_home_scale(number, unit, self.home));
                }
                Value::Mode(mode) => said = Side::of(mode),
                Value::Bound(end) => bound = Some(if end < 0 { Side::Heat } else { Side::Cool }),
                Value::Toward(sign) => toward = Some(f64::from(sign)),
                Value::Range(one, other) => return Some(Ok(self.keep_between(one.min(other), one.max(other)))),
                _ => return None,
            }
        }
        let Some(goal) = goal else { return said.map(|side| Ok(vec![self.switch_to(side.mode())])) };
        if bound.is_some() && self.range().is_none() {
            return Some(Err(unsupported(self.entity, "do that, because it is not set to a range")));
        }
        // A radiator can only "cool to 18" by being turned down.
        let asked = said.or(named).filter(|side| self.serves(*side) || self.has_mode(side.mode()));
        let side = bound.or(asked).unwrap_or_else(|| self.side_for(goal));
        let asks_for_less = toward.is_some_and(|sign| sign * side.sign() < 0.0);
        let must_start = asked.is_some() && !self.serves(side) && (self.mode() != "off" || !asks_for_less);
        let backwards = |now: &f64| toward.is_some_and(|sign| (goal - now) * sign < 0.0) && !must_start;
        if let Some(now) = self.set_point(side).filter(backwards) {
            let way = if goal < now { "up" } else { "down" };
            let ability = format!("be turned {way} to {goal}, because it is set to {now} degrees");
            return Some(Err(unsupported(self.entity, &ability)));
        }
        let start = self.start(Some(side)).filter(|_| must_start);
        Some(Ok(start.into_iter().chain([self.aim(side, goal)]).collect()))
    }

    /// The end of the range that a bare number is for: a room is warmed to more than it has, unless it is too hot.
    fn side_for(&self, goal: f64) -> Side {
        let Some((low, high)) = self.range() else { return Side::of(self.mode()).unwrap_or(Side::Heat) };
        let is_cooling = self.entity.state.text("hvac_action") == Some("cooling") || self.mode() == "cool";
        match self.number("current_temperature") {
            Some(now) if goal > now && now < high && goal < high && !is_cooling => Side::Heat,
            None if goal > (low + high) / 2.0 => Side::Cool,
            _ => self.season((low, high)),
        }
    }

    fn keep_between(&self, low: f64, high: f64) -> Vec<Call> {
        let must_switch = !matches!(self.mode(), "heat_cool" | "auto") && self.has_mode("heat_cool");
        must_switch.then(|| self.switch_to("heat_cool")).into_iter().chain([self.between(low, high)]).collect()
    }

    fn step(&self, sign: i8, amount: Amount, named: Option<Side>) -> Option<Read<Vec<Call>>> {
        let side = named.or(self.range().map(|range| self.season(range))).unwrap_or(Side::Heat);
        let asks_for_more = f64::from(sign) * side.sign() > 0.0;
        if named.is_some() && self.opposes(side) && !asks_for_more {
            return Some(Err(self.is_busy()));
        }
        let must_start = named.is_some() && asks_for_more && !self.serves(side);
        // The set point of the other mode is no place to start from.
        let is_others = must_start && self.opposes(side) && self.range().is_none();
        let from = if is_others { self.number("current_temperature") } else { self.set_point(side) };
        let Some(from) = from else { return self.start(Some(side)).filter(|_| must_start).map(|call| Ok(vec![call])) };
        let goal = adjust::stepped(from, sign, amount, self.entity, self.home)?;
        // "Heating up 21" means "to 21", and nobody wants it as hot as it goes.
        let longest = if self.home.locale.scale == Scale::Celsius { LONGEST_STEP } else { 2.0 * LONGEST_STEP };
        if (goal - from).abs() > longest {
            return Some(Err(Rejection::Missing(Missing::Value)));
        }
        let start = self.start(Some(side)).filter(|_| must_start);
        Some(Ok(start.into_iter().chain([self.aim(side, goal)]).collect()))
    }

    fn fan(&self, operation: &Operation) -> Read<Vec<Call>> {
        let state = &self.entity.state;
        let own = |mode: &str| state.list("fan_modes").find(|own| own.replace(' ', "_").eq_ignore_ascii_case(mode));
        let numbered = state.list("fan_modes").filter(|mode| mode.parse::<u8>().is_ok());
        let speeds: Vec<_> = SPEEDS.into_iter().filter_map(own).chain(numbered).collect();
        let named = |mode| speeds.iter().find(|speed| Some(**speed) == own(mode));
        let top = speeds.len().saturating_sub(1);
        let at_share = |percent: f64| ((percent / 100.0 * speeds.len() as f64).ceil() as usize).saturating_sub(1);
        let now = speeds.iter().position(|speed| Some(*speed) == state.text("fan_mode"));
        let mode = match operation {
            Operation::Set(_, values) => match values[..] {
                [Value::Number(count, None)] if (1.0..=speeds.len() as f64).contains(&count) => {
                    speeds.get(count as usize - 1)
                }
                [Value::Level(25.0)] if own("low").is_some() => named("low"),
                [Value::Level(50.0)] if own("medium").is_some() => named("medium"),
                [Value::Level(percent) | Value::Number(percent @ 10.0..=100.0, _)] => speeds.get(at_share(percent)),
                _ => None,
            }
            .copied(),
            Operation::Adjust(_, sign, amount) => {
                let next = now.filter(|_| *amount != Amount::Fully).map(|at| at.saturating_add_signed((*sign).into()));
                speeds.get(next.unwrap_or(if *sign > 0 { top } else { 0 }).min(top)).copied()
            }
            Operation::On => own("on"),
            Operation::Off => own("off"),
            _ => None,
        };
        let mode = mode.ok_or_else(|| unsupported(self.entity, "set its fan to that"))?;
        Ok(vec![Call::on(&self.entity.id, "set_fan_mode").with("fan_mode", mode)])
    }
}
