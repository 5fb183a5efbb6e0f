//! Amounts to calls. A relative amount becomes an absolute one here, so that it can be checked, verified and undone.

use super::operate::{Amount, Value};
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

/// One thing on a device that takes a number, in the units that people say.
struct Dial {
    service: &'static str,
    key: &'static str,
    /// The attribute that shows it; with none, the state does.
    shown: Option<&'static str>,
    unit: Option<Unit>,
    step: f64,
}

fn dial(property: Option<Property>, entity: &Entity, home: &Home) -> Option<Dial> {
    use Property::*;
    let percent =
        |service, key, shown, step| Dial { service, key, shown: Some(shown), unit: Some(Unit::Percent), step };
    let degrees = if home.locale.scale == Scale::Celsius { 1.0 } else { 2.0 };
    Some(match (entity.domain(), property) {
        ("light", None | Some(Brightness)) => percent("turn_on", "brightness_pct", "brightness", 20.0),
        // Warmer light has fewer kelvin.
        ("light", Some(White | Temperature)) => {
            let step = if property == Some(White) { 500.0 } else { -500.0 };
            Dial { unit: Some(Unit::Kelvin), ..percent("turn_on", "color_temp_kelvin", "color_temp_kelvin", step) }
        }
        ("fan", None | Some(Speed)) => {
            let step = entity.state.number("percentage_step").filter(|&step| step > 10.0).unwrap_or(25.0);
            percent("set_percentage", "percentage", "percentage", step)
        }
        ("cover", None | Some(Position)) => percent("set_cover_position", "position", "current_position", 20.0),
        ("cover", Some(Tilt)) => percent("set_cover_tilt_position", "tilt_position", "current_tilt_position", 20.0),
        ("valve", None | Some(Position)) => percent("set_valve_position", "position", "current_position", 20.0),
        ("media_player", None | Some(Volume)) => percent("volume_set", "volume_level", "volume_level", 10.0),
        ("humidifier", None) | ("humidifier" | "climate", Some(Humidity)) => {
            percent("set_humidity", "humidity", "humidity", 5.0)
        }
        ("climate" | "water_heater", None | Some(Temperature)) => Dial {
            unit: Some(Unit::Degrees(None)),
            ..percent("set_temperature", "temperature", "temperature", degrees)
        },
        ("number" | "input_number", _) => Dial {
            service: "set_value",
            key: "value",
            shown: None,
            unit: None,
            step: entity.state.number("step").unwrap_or(1.0),
        },
        _ => return None,
    })
}

impl Dial {
    fn range(&self, entity: &Entity) -> (f64, f64) {
        let own = services::range(self.key, entity).filter(|_| self.key != "volume_level");
        own.map_or((0.0, 100.0), |(min, max, _)| (min, max))
    }

    /// A number in this dial's own unit, or `None` if its unit is for something else.
    fn convert(&self, number: f64, unit: Option<Unit>, home: &Home) -> Option<f64> {
        match (unit, self.unit) {
            (Some(Unit::Degrees(Some(scale))), Some(Unit::Degrees(_))) if scale != home.locale.scale => {
                let exact = scale.convert(number, home.locale.scale);
                Some(if scale == Scale::Celsius { exact.round() } else { (exact * 2.0).round() / 2.0 })
            }
            (Some(Unit::Degrees(_)), Some(Unit::Degrees(_))) | (None, _) | (_, None) => Some(number),
            _ => (unit == self.unit).then_some(number),
        }
    }

    /// A thermostat that keeps between two temperatures has no single one.
    fn band(&self, entity: &Entity) -> Option<(f64, f64)> {
        let state = &entity.state;
        let single = entity.supports(feature::TARGET_TEMPERATURE) && state.number("temperature").is_some();
        state
            .number("target_temp_low")
            .zip(state.number("target_temp_high"))
            .filter(|_| self.key == "temperature" && !single)
    }

    fn now(&self, entity: &Entity, home: &Home) -> Option<f64> {
        let middle = self.band(entity).map(|(low, high)| (low + high) / 2.0);
        let stopped = (self.key == "percentage" && entity.state.value == "off").then_some(0.0);
        middle.or(stopped).or_else(|| Reading::of(entity, self.shown).number(home))
    }

    fn call(&self, value: f64, entity: &Entity) -> Call {
        let call = Call::on(&entity.id, self.service);
        match (self.key, self.band(entity)) {
            (_, Some((low, high))) => call
                .with("target_temp_low", value - (high - low) / 2.0)
                .with("target_temp_high", value + (high - low) / 2.0),
            ("brightness_pct", _) if value == 0.0 => Call::on(&entity.id, "turn_off"),
            ("volume_level", _) => call.with(self.key, value / 100.0),
            ("position", _) if !entity.supports(feature::POSITION) && (value == 0.0 || value == 100.0) => {
                travel(value > 0.0, entity)
            }
            _ => call.with(self.key, value),
        }
    }
}

fn travel(open: bool, entity: &Entity) -> Call {
    Call::on(&entity.id, &format!("{}_{}", if open { "open" } else { "close" }, entity.domain()))
}

pub(crate) fn set(property: Option<Property>, values: &[Value], entity: &Entity, home: &Home) -> Read<Option<Call>> {
    let coloured =
        values.iter().any(|value| !value.is_amount() || matches!(value, Value::Number(_, Some(Unit::Kelvin))));
    let mut calls = values.iter().map(|value| {
        // In "blue at 50 percent", the number is the brightness.
        let is_brightness = coloured && matches!(value, Value::Level(_) | Value::Number(_, None | Some(Unit::Percent)));
        set_one(if is_brightness { Some(Property::Brightness) } else { property }, *value, entity, home)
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
            let dial = dial(Some(Property::White), entity, home).filter(|dial| dial.unit == Some(Unit::Kelvin))?;
            let (min, max) = dial.range(entity);
            Some(dial.call(f64::from(kelvin).max(min).min(max), entity))
        }
        Value::Level(level) => {
            let dial = dial(property, entity, home)?;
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
        Value::Number(number, unit) => {
            let dial = dial(property, entity, home)?;
            let number = match entity.state.number("percentage_step") {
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
    let Some(dial) = dial(property, entity, home) else { return Ok(None) };
    let (up, is_off) = (sign > 0, entity.state.value == "off");
    let plain = |name: &str| Ok(Some(Call::on(&entity.id, name)));
    match (dial.key, amount) {
        _ if entity.state.is_unavailable() => return Err(Rejection::Unavailable { entity: entity.id.clone() }),
        // "Raise the blinds" means all the way.
        ("position", Amount::Steps(None) | Amount::Fully) => return Ok(Some(travel(up, entity))),
        ("brightness_pct", Amount::Steps(_)) if is_off && up => return plain("turn_on"),
        ("brightness_pct" | "percentage" | "color_temp_kelvin", _)
            if is_off && (!up || dial.unit == Some(Unit::Kelvin)) =>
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
    let (min, max) = dial.range(entity);
    let change = match amount {
        Amount::Steps(_) if dial.key == "percentage" => dial.step,
        Amount::Steps(degree) => dial.step * degree.unwrap_or(1.0).max(if dial.step.abs() < 2.0 { 1.0 } else { 0.0 }),
        Amount::Share(share) => now * share,
        Amount::Fully => max - min,
        Amount::By(number, unit) => match (dial.convert(number, unit, home), dial.convert(0.0, unit, home)) {
            (Some(to), Some(from)) => to - from,
            _ => return Ok(None),
        },
    };
    let goal = now + change * f64::from(sign);
    let goal = match (dial.key, amount) {
        // Turning down never turns off.
        ("brightness_pct" | "percentage", Amount::Steps(_)) if goal < 1.0 => (now / 2.0).max(1.0),
        ("brightness_pct" | "percentage", _) => goal.clamp(1.0, 100.0),
        // An exact number of degrees that is out of range is refused by the check, with the range.
        ("temperature", Amount::By(..)) => goal,
        _ => goal.max(min).min(max),
    };
    Ok(Some(
        dial.call(if dial.unit == Some(Unit::Percent) { goal.round() } else { (goal * 1e3).round() / 1e3 }, entity),
    ))
}
