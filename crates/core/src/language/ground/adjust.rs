//! Amounts to calls. A relative amount becomes an absolute one here, so that it can be checked, verified and undone.

use super::{
    devices::{self, Dial, DialUnit},
    operate::{Amount, Value, dial_name},
    players,
};
use crate::language::{
    Read,
    parse::tag::{Property, Unit},
};
use crate::{
    home::{Entity, Home, Scale},
    plan::{
        Call, Reading, Rejection, colour,
        services::{self, feature},
    },
};

/// The colours that "another color" goes through.
const WHEEL: [&str; 7] = ["red", "orange", "yellow", "green", "cyan", "blue", "magenta"];

fn dial(property: Option<Property>, entity: &Entity) -> Option<&'static Dial> {
    devices::device(entity.domain())?.dial(dial_name(property))
}

/// To the half degree in Celsius, and to the whole one in Fahrenheit, if it has to be converted.
pub(super) fn in_home_scale(number: f64, unit: Option<Unit>, home: &Home) -> f64 {
    match unit {
        Some(Unit::Degrees(Some(scale))) if scale != home.locale.scale => {
            let exact = scale.convert(number, home.locale.scale);
            if scale == Scale::Celsius { exact.round() } else { (exact * 2.0).round() / 2.0 }
        }
        _ => number,
    }
}

impl Dial {
    fn range(&self, entity: &Entity) -> (f64, f64) {
        let own = services::range(&self.key, entity).filter(|_| self.key != "volume_level");
        own.map_or((0.0, 100.0), |(min, max, _)| (min, max))
    }

    /// The usual step, which is the device's own if it has one.
    fn stride(&self, entity: &Entity, home: &Home) -> f64 {
        match self.key.as_str() {
            "percentage" => entity.state.number("percentage_step").filter(|&step| step > 10.0).unwrap_or(self.step),
            "value" => entity.state.number("step").unwrap_or(self.step),
            "temperature" if home.locale.scale == Scale::Fahrenheit => self.step * 2.0,
            _ => self.step,
        }
    }

    /// A number in this dial's own unit, or `None` if its unit is for something else.
    fn convert(&self, number: f64, unit: Option<Unit>, home: &Home) -> Option<f64> {
        match (unit, self.unit) {
            (Some(Unit::Degrees(_)), Some(DialUnit::Degrees)) => Some(in_home_scale(number, unit, home)),
            (Some(Unit::Percent), Some(DialUnit::Percent)) | (Some(Unit::Kelvin), Some(DialUnit::Kelvin)) => {
                Some(number)
            }
            (None, _) | (_, None) => Some(number),
            _ => None,
        }
    }

    fn now(&self, entity: &Entity, home: &Home) -> Option<f64> {
        let stopped = (self.key == "percentage" && entity.state.value == "off").then_some(0.0);
        stopped.or_else(|| Reading::of(entity, self.shown.as_deref()).number(home))
    }

    fn call(&self, value: f64, entity: &Entity) -> Call {
        let call = Call::on(&entity.id, &self.service);
        let is_an_end = value == 0.0 || value == 100.0;
        match self.key.as_str() {
            "brightness_pct" if value == 0.0 => Call::on(&entity.id, "turn_off"),
            "volume_level" => call.with(&self.key, value / 100.0),
            "position" if is_an_end && !entity.supports(feature::POSITION) => {
                travel(value > 0.0, entity).unwrap_or(call)
            }
            "tilt_position" if is_an_end && !entity.supports(feature::SET_TILT) => {
                Call::on(&entity.id, if value > 0.0 { "open_cover_tilt" } else { "close_cover_tilt" })
            }
            _ => call.with(&self.key, value),
        }
    }

    /// Where a step from `now` ends.
    fn moved(&self, now: f64, sign: i8, amount: Amount, entity: &Entity, home: &Home) -> Option<f64> {
        let ((min, max), step) = (self.range(entity), self.stride(entity, home));
        let change = match amount {
            Amount::Steps(_) if self.key == "percentage" => step,
            // The eye sees equal steps in mireds, which are a million over the kelvin.
            Amount::Steps(degree) if self.unit == Some(DialUnit::Kelvin) => {
                let mireds = 1e6 / now.max(1.0) - step * degree.unwrap_or(1.0) * f64::from(sign);
                ((1e6 / mireds.max(1.0) / 50.0).round() * 50.0 - now) * f64::from(sign)
            }
            Amount::Steps(degree) => step * degree.unwrap_or(1.0).max(if step.abs() < 2.0 { 1.0 } else { 0.0 }),
            Amount::Share(share) => now * share,
            Amount::Fully => max - min,
            Amount::By(number, unit) => self.convert(number, unit, home)? - self.convert(0.0, unit, home)?,
        };
        let goal = now + change * f64::from(sign);
        let goal = match (self.key.as_str(), amount) {
            // Turning down never turns off.
            ("brightness_pct" | "percentage", Amount::Steps(_)) if goal < 1.0 => (now / 2.0).max(1.0),
            ("brightness_pct" | "percentage", _) => goal.clamp(1.0, 100.0),
            // An exact number of degrees that is out of range is refused by the check, with the range.
            ("temperature", Amount::By(..)) => goal,
            _ => goal.max(min).min(max),
        };
        Some(if self.unit == Some(DialUnit::Percent) { goal.round() } else { (goal * 1e3).round() / 1e3 })
    }
}

/// Where a step from this temperature ends.
pub(super) fn stepped(from: f64, sign: i8, amount: Amount, entity: &Entity, home: &Home) -> Option<f64> {
    dial(Some(Property::Temperature), entity)?.moved(from, sign, amount, entity, home)
}

fn travel(open: bool, entity: &Entity) -> Option<Call> {
    devices::call(if open { "open" } else { "close" }, entity)
}

pub(crate) fn set(property: Option<Property>, values: &[Value], entity: &Entity, home: &Home) -> Read<Option<Call>> {
    // "Heat it up to 60" tells a water heater no more than the number does.
    let values: Vec<_> =
        values.iter().filter(|value| !matches!(value, Value::Toward(_) | Value::Mode("heat"))).collect();
    let coloured =
        values.iter().any(|value| !value.is_amount() || matches!(value, Value::Number(_, Some(Unit::Kelvin))));
    let mut calls = values.iter().map(|value| {
        // In "blue at 50 percent", the number is the brightness.
        let is_brightness = coloured && matches!(value, Value::Level(_) | Value::Number(_, None | Some(Unit::Percent)));
        set_one(if is_brightness { Some(Property::Brightness) } else { property }, **value, entity, home)
    });
    let Some(mut call) = calls.next().flatten() else { return Ok(None) };
    for more in calls {
        match more {
            Some(more)
                if more.service == call.service
                    && more.data.keys().all(|key| !call.data.contains_key(key))
                    && coloured =>
            {
                call.data.extend(more.data)
            }
            _ => return Err(Rejection::NotUnderstood),
        }
    }
    Ok(Some(call))
}

fn set_one(property: Option<Property>, value: Value, entity: &Entity, home: &Home) -> Option<Call> {
    let light = || Some(Call::on(&entity.id, "turn_on")).filter(|_| entity.domain() == "light");
    match value {
        Value::Colour([255, 255, 255]) if !colour::shows_colours(entity) => {
            set_one(property, Value::White(4000), entity, home)
        }
        Value::Colour(rgb) => Some(light()?.with("rgb_color", rgb)),
        Value::AnotherColour => {
            let now = entity.state.attributes.get("rgb_color").and_then(colour::rgb).map(colour::name);
            let next = WHEEL[WHEEL.iter().position(|name| Some(*name) == now).map_or(0, |at| (at + 1) % WHEEL.len())];
            Some(light()?.with("rgb_color", colour::NAMES.iter().find(|(name, _)| *name == next)?.1))
        }
        // A named white is as near as the bulb can come.
        Value::White(kelvin) => {
            let dial = dial(Some(Property::White), entity).filter(|dial| dial.unit == Some(DialUnit::Kelvin))?;
            let (min, max) = dial.range(entity);
            Some(dial.call(f64::from(kelvin).max(min).min(max), entity))
        }
        Value::Level(level) => {
            let dial = dial(property, entity)?;
            let (min, max) = dial.range(entity);
            let share = if level == 1.0 && dial.key != "brightness_pct" && dial.key != "percentage" {
                0.0
            } else {
                level / 100.0
            };
            let value = if dial.key == "value" {
                min + share * (max - min)
            } else {
                (min + share * (max - min)).round().max(min).min(max)
            };
            // Nobody means "as hot as it goes" by "high".
            Some(dial.call(value, entity)).filter(|_| dial.key != "temperature" && value.is_finite())
        }
        Value::Mode(_) | Value::Range(..) | Value::Bound(_) | Value::Toward(_) => None,
        Value::Number(number, unit) => {
            let dial = dial(property, entity)?;
            let number = match entity.state.number("percentage_step") {
                _ if unit.is_none() && dial.key == "volume_level" && !players::is_screen(entity, home) => {
                    players::out_of_ten(number)
                }
                // "Speed 2" of a fan that has three.
                Some(step) if unit.is_none() && step > 10.0 && number * step <= 100.5 => {
                    (number * step).min(100.0).round()
                }
                _ => dial.convert(number, unit, home)?,
            };
            Some(dial.call(number, entity))
        }
    }
}

pub(crate) fn step(
    property: Option<Property>,
    sign: i8,
    amount: Amount,
    entity: &Entity,
    home: &Home,
) -> Read<Option<Call>> {
    let Some(dial) = dial(property, entity) else { return Ok(None) };
    let (up, is_off) = (sign > 0, entity.state.value == "off");
    let plain = |name: &str| Ok(Some(Call::on(&entity.id, name)));
    match (dial.key.as_str(), amount) {
        _ if entity.state.is_unavailable() => return Err(Rejection::Unavailable { entity: entity.id.clone() }),
        // "Raise the blinds" means all the way.
        ("position", Amount::Steps(None) | Amount::Fully) => return Ok(travel(up, entity)),
        ("brightness_pct", Amount::Steps(_)) if is_off && up => return plain("turn_on"),
        ("brightness_pct" | "percentage" | "color_temp_kelvin", _)
            if is_off && (!up || dial.unit == Some(DialUnit::Kelvin)) =>
        {
            return Err(services::unsupported(entity, "be turned down, because it is off"));
        }
        ("brightness_pct", _) if !colour::dims(entity) => return Ok(None),
        ("volume_level", Amount::Steps(_))
            if dial.now(entity, home).is_none() || !entity.supports(feature::VOLUME_SET) =>
        {
            return plain(if up { "volume_up" } else { "volume_down" });
        }
        _ => {}
    }
    let unknown = || services::unsupported(entity, "be adjusted, because I can't see its present setting");
    let now = dial.now(entity, home).ok_or_else(unknown)?;
    Ok(dial.moved(now, sign, amount, entity, home).map(|goal| dial.call(goal, entity)))
}
