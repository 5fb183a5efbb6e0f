//! What a clause asks for, and the service that does it on each kind of device.

use super::adjust;
use crate::language::{
    Read,
    english::{self, Kind},
    parse::tag::{Property, Unit, Verb},
};
use crate::{
    home::{Entity, Home, words::Word},
    plan::{
        Call, Rejection,
        colour::{self, Rgb},
        services::{self, Service},
    },
};

#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Operation {
    On,
    Off,
    Mute(bool),
    Do(Verb),
    Set(Option<Property>, Vec<Value>),
    Adjust(Option<Property>, i8, Amount),
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Value {
    Number(f64, Option<Unit>),
    /// A percentage of the device's own range.
    Level(f64),
    Colour(Rgb),
    White(u32),
    AnotherColour,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Amount {
    /// The usual step, times this.
    Steps(Option<f64>),
    By(f64, Option<Unit>),
    /// Of what it is now: "by half".
    Share(f64),
    Fully,
}

impl Value {
    pub(crate) fn is_amount(&self) -> bool {
        matches!(self, Self::Number(..) | Self::Level(_))
    }
}

/// What else was said that picks between a device's services.
#[derive(Clone, Copy)]
pub(crate) struct Hints<'a> {
    pub(crate) kind: Option<&'static Kind>,
    pub(crate) words: &'a [Word],
}

const POWERED: &str = "light switch fan media_player climate humidifier water_heater input_boolean siren group";

impl Operation {
    /// The domains that it can apply to, in tiers from the most to the least likely.
    pub(crate) fn domains(&self) -> &'static [&'static str] {
        match self {
            Self::On => {
                &[POWERED, "scene script valve vacuum lawn_mower", "remote button input_button alarm_control_panel"]
            }
            Self::Off => &[POWERED, "script valve vacuum lawn_mower", "remote alarm_control_panel"],
            Self::Mute(_) | Self::Do(Verb::Next | Verb::Previous) => &["media_player"],
            Self::Do(Verb::Toggle) => &[POWERED],
            Self::Do(Verb::Light) => &["light group", "switch"],
            Self::Do(Verb::Start) => &[
                "vacuum lawn_mower scene script",
                "media_player switch fan climate humidifier valve light input_boolean",
                "button input_button",
            ],
            Self::Do(Verb::Stop) => &[
                "media_player vacuum lawn_mower cover valve script",
                "switch fan climate humidifier siren input_boolean",
            ],
            Self::Do(Verb::Open) => &["cover valve group", "lock", "button input_button", "light"],
            // Many speakers of English open and close a light.
            Self::Do(Verb::Close) => &["cover valve group", "light"],
            Self::Do(Verb::Lock | Verb::Unlock) => &["lock group"],
            Self::Do(Verb::Pause) => &["media_player vacuum lawn_mower"],
            Self::Do(Verb::Resume) => &["media_player vacuum lawn_mower", "scene script"],
            Self::Do(Verb::Dock) => &["vacuum lawn_mower"],
            Self::Do(Verb::Clean | Verb::Locate) => &["vacuum"],
            Self::Do(Verb::Mow) => &["lawn_mower"],
            Self::Do(Verb::Water) => &["valve switch"],
            Self::Do(Verb::Press) => &["button input_button"],
            Self::Do(Verb::Arm | Verb::Disarm) => &["alarm_control_panel"],
            Self::Do(Verb::Oscillate) => &["fan"],
            Self::Do(_) => &[],
            Self::Set(..) | Self::Adjust(..) => match self.property() {
                Some(Property::Brightness | Property::Colour | Property::White) => &["light group"],
                Some(Property::Temperature) if matches!(self, Self::Adjust(.., Amount::Steps(_))) => {
                    &["climate", "water_heater light"]
                }
                Some(Property::Temperature) => &["climate", "water_heater", "number input_number"],
                Some(Property::Volume) => &["media_player"],
                Some(Property::Speed) => &["fan"],
                Some(Property::Position) => &["cover valve group"],
                Some(Property::Tilt) => &["cover"],
                Some(Property::Humidity) => &["humidifier", "climate"],
                _ => {
                    &["light fan cover valve media_player climate humidifier water_heater group", "number input_number"]
                }
            },
        }
    }

    /// The property that was named, or that its values show.
    pub(crate) fn property(&self) -> Option<Property> {
        let of_value = |value: &Value| match value {
            Value::Colour(_) | Value::AnotherColour => Some(Property::Colour),
            Value::White(_) | Value::Number(_, Some(Unit::Kelvin)) => Some(Property::White),
            Value::Number(_, Some(Unit::Degrees(_))) => Some(Property::Temperature),
            _ => None,
        };
        match self {
            Self::Set(Some(Property::Temperature), values) if matches!(values[..], [Value::Number(1000.0.., None)]) => {
                Some(Property::White)
            }
            Self::Set(property, values) => values.iter().find_map(of_value).or(*property),
            Self::Adjust(property, _, Amount::By(number, unit)) => {
                of_value(&Value::Number(*number, *unit)).or(*property)
            }
            Self::Adjust(property, ..) => *property,
            _ => None,
        }
    }

    /// The kind of device that is meant when none is named.
    pub(crate) fn implied(&self) -> Option<&'static Kind> {
        english::kind_named(match (self, self.domains().first()?.split(' ').next()?) {
            (Self::Do(Verb::Start | Verb::Press), _) => return None,
            (Self::Do(Verb::Dock), _) => return None,
            (Self::Do(Verb::Water), _) => "sprinkler",
            (_, "media_player") => "player",
            (_, "climate") => "thermostat",
            (_, "lawn_mower") => "mower",
            (_, "alarm_control_panel") => "alarm",
            (_, domain) => domain,
        })
    }

    /// Whether it makes sense with nothing named at all: "pause" does, and "turn off" does not.
    pub(crate) fn stands_alone(&self) -> bool {
        use Verb::*;
        match self {
            Self::Do(verb) => {
                matches!(
                    verb,
                    Light | Water | Pause | Resume | Next | Previous | Dock | Clean | Mow | Arm | Disarm | Lock
                )
            }
            Self::Mute(_) => true,
            _ => self.property().is_some_and(|property| property != Property::Position),
        }
    }

    /// Of several players, whether this is one that it would make a difference to.
    pub(crate) fn prefers(&self, entity: &Entity) -> bool {
        let state = entity.state.value.as_str();
        match (self, entity.domain()) {
            (Self::Do(Verb::Dock), _) => !matches!(state, "docked" | "unavailable"),
            (Self::Mute(false), _) => entity.state.flag("is_volume_muted"),
            (Self::Do(Verb::Resume | Verb::Start), "media_player") => state == "paused",
            (Self::On, _) => false,
            (_, "media_player") => state == "playing",
            _ => false,
        }
    }

    /// What ends it, for "for ten minutes".
    pub(crate) fn opposite(&self) -> Option<Self> {
        use Verb::*;
        Some(match self {
            Self::On | Self::Do(Light | Water) => Self::Off,
            Self::Off => Self::On,
            Self::Mute(muted) => Self::Mute(!muted),
            Self::Do(verb) => Self::Do(match verb {
                Open => Close,
                Close => Open,
                Lock => Unlock,
                Unlock => Lock,
                Pause => Resume,
                Resume => Pause,
                Start => Stop,
                Stop => Start,
                Clean | Mow => Dock,
                Disarm => Arm,
                _ => return None,
            }),
            _ => return None,
        })
    }

    /// Completes "it can't …".
    pub(crate) fn ability(&self) -> &'static str {
        match (self, self.property()) {
            (Self::On, _) => "be turned on",
            (Self::Off, _) => "be turned off",
            (Self::Mute(_), _) => "be muted",
            (Self::Do(Verb::Open), _) => "be opened",
            (Self::Do(Verb::Close), _) => "be closed",
            (Self::Do(Verb::Lock), _) => "be locked",
            (Self::Do(Verb::Unlock), _) => "be unlocked",
            (_, Some(Property::Brightness)) => "be dimmed",
            (_, Some(Property::Colour | Property::White)) => "change color",
            (_, Some(Property::Temperature)) => "be set to a temperature",
            (_, Some(Property::Volume)) => "change volume",
            (Self::Set(..) | Self::Adjust(..), _) => "be set to a level",
            _ => "do that",
        }
    }

    pub(crate) fn call(&self, entity: &Entity, hints: Hints, home: &Home) -> Read<Call> {
        let call = match self {
            Self::Set(_, values) => adjust::set(self.property(), values, entity, home),
            Self::Adjust(_, sign, amount) => adjust::step(self.property(), *sign, *amount, entity, home),
            Self::Do(Verb::Toggle) if matches!(entity.state.value.as_str(), "off" | "standby") => {
                Self::On.call(entity, hints, home).map(Some)
            }
            Self::Do(Verb::Toggle) => Self::Off.call(entity, hints, home).map(Some),
            // "Light up" a room that is lit already.
            Self::Do(Verb::Light) if entity.state.value == "on" && colour::dims(entity) => {
                adjust::step(None, 1, Amount::Steps(None), entity, home)
            }
            _ => Ok(self.plain(entity, hints)),
        };
        let call = call?.ok_or_else(|| services::unsupported(entity, self.ability()))?;
        services::admit(&call, entity).map_err(|rejection| match rejection {
            Rejection::NotAllowed { .. } => services::unsupported(entity, self.ability()),
            other => other,
        })?;
        Ok(call)
    }

    fn plain(&self, entity: &Entity, hints: Hints) -> Option<Call> {
        use Verb::*;
        let call = |name: &str| Call::on(&entity.id, name);
        // The first of these that the device has; else the first, for the check to refuse with its reason.
        let first = |names: &[&str]| {
            let has = |name: &&&str| Service::find(entity.domain(), name).is_some_and(|service| service.suits(entity));
            Some(call(names.iter().find(has).unwrap_or(&names[0])))
        };
        let kind = hints.kind.map_or("", Kind::plural);
        let said = |word: &str| hints.words.iter().any(|own| own.text == word);
        let (starts, stops) =
            (matches!(self, Self::On | Self::Do(Start | Light | Water)), matches!(self, Self::Off | Self::Do(Stop)));
        match (entity.domain(), self) {
            ("media_player", Self::Mute(muted)) => Some(call("volume_mute").with("is_volume_muted", *muted)),
            ("media_player", Self::Do(Resume | Start)) => first(&["media_play"]),
            ("media_player", Self::On) if kind == "media players" && entity.state.value == "paused" => {
                first(&["media_play"])
            }
            ("media_player", Self::Do(Pause | Stop)) => first(&["media_pause", "media_stop"]),
            ("media_player", Self::Off) => first(&["turn_off", "media_stop", "media_pause"]),
            ("media_player", Self::Do(Next)) => first(&["media_next_track"]),
            ("media_player", Self::Do(Previous)) => first(&["media_previous_track"]),
            ("vacuum" | "lawn_mower", Self::Do(Pause)) => first(&["pause", "stop"]),
            ("vacuum", Self::Do(Stop)) => first(&["stop", "pause", "return_to_base"]),
            ("vacuum", Self::Off | Self::Do(Dock)) => first(&["return_to_base"]),
            ("vacuum", Self::Do(Locate)) => first(&["locate"]),
            ("vacuum", _) => first(&["start"]),
            ("lawn_mower", Self::Off | Self::Do(Stop | Dock)) => first(&["dock"]),
            ("lawn_mower", _) => first(&["start_mowing"]),
            ("cover", Self::Do(Stop)) => first(&["stop_cover"]),
            ("cover", Self::Do(Open)) => first(&["open_cover"]),
            ("cover", Self::Do(Close)) => first(&["close_cover"]),
            ("valve", _) if starts || *self == Self::Do(Open) => first(&["open_valve"]),
            ("valve", _) => first(&["close_valve"]),
            ("lock", Self::Do(Lock)) => first(&["lock"]),
            ("lock", Self::Do(Unlock)) => first(&["unlock"]),
            ("lock", Self::Do(Open)) => first(&["open", "unlock"]),
            ("light", Self::Do(Open | Close))
                if hints.kind.is_none_or(|kind| !matches!(kind.plural(), "lights" | "lamps")) =>
            {
                None
            }
            ("light", Self::Do(Open)) => first(&["turn_on"]),
            ("light", Self::Do(Close)) => first(&["turn_off"]),
            ("button" | "input_button", _) => first(&["press"]),
            ("alarm_control_panel", Self::Off | Self::Do(Disarm)) => first(&["alarm_disarm"]),
            ("alarm_control_panel", _) => {
                match ["away", "night", "vacation", "stay", "home"].into_iter().find(|mode| said(mode)) {
                    Some(mode) => Some(call(&format!("alarm_arm_{}", mode.replace("stay", "home")))),
                    None => first(&["alarm_arm_away", "alarm_arm_home", "alarm_arm_night"]),
                }
            }
            ("fan", Self::Do(Oscillate)) => Some(call("oscillate").with("oscillating", true)),
            ("climate", _) => climate_power(entity, starts, kind),
            ("scene" | "script", Self::Do(Resume)) => first(&["turn_on"]),
            _ if starts => first(&["turn_on"]),
            _ => first(&["turn_off"]).filter(|_| stops),
        }
    }
}

/// "The heating" and "the AC" are modes of one thermostat.
fn climate_power(entity: &Entity, on: bool, kind: &str) -> Option<Call> {
    let mode = |mode: &str| Call::on(&entity.id, "set_hvac_mode").with("hvac_mode", mode);
    let has = |mode: &&str| entity.state.list("hvac_modes").any(|own| own == *mode);
    let wanted = match kind {
        "heaters" => Some("heat"),
        "air conditioners" => Some("cool"),
        _ => None,
    };
    Some(match (on, wanted) {
        (false, _) if has(&"off") && !entity.supports(services::feature::CLIMATE_OFF) => mode("off"),
        (false, _) => Call::on(&entity.id, "turn_off"),
        (true, Some(wanted)) => mode([wanted, "heat_cool", "auto"].into_iter().find(has).unwrap_or(wanted)),
        (true, None) if entity.supports(services::feature::CLIMATE_ON) => Call::on(&entity.id, "turn_on"),
        (true, None) if entity.state.value != "off" && entity.state.is_known() => mode(&entity.state.value),
        (true, None) => mode(["heat_cool", "auto", "heat", "cool"].into_iter().find(has)?),
    })
}
