//! What a clause asks for, and the service that does it on each kind of device.

use super::{
    adjust, climate, devices,
    kinds::{Kind, kind_named},
    nature,
};
use crate::language::{
    Read,
    parse::tag::{Property, Unit, Verb},
};
use crate::{
    home::{Entity, Home, Role},
    plan::{
        Call, Rejection,
        colour::{self, Rgb},
        services::{self, feature},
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
    /// "heat" or "cool", beside a number.
    Mode(&'static str),
    Range(f64, f64),
    /// Beside a number: the lower (-1) or the upper end of a range.
    Bound(i8),
    /// Beside a temperature: the way that it is to move, as in "up to 21".
    Toward(i8),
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
    pub(crate) arming: Option<&'a str>,
}

/// The operations that take no number, as `devices.toml` calls them.
#[rustfmt::skip]
static PLAIN: [(&str, Operation); 25] = {
    use {Operation::*, Verb as V};
    [
        ("on", On), ("off", Off), ("mute", Mute(true)), ("unmute", Mute(false)), ("toggle", Do(V::Toggle)),
        ("light", Do(V::Light)), ("start", Do(V::Start)), ("stop", Do(V::Stop)), ("open", Do(V::Open)),
        ("close", Do(V::Close)), ("lock", Do(V::Lock)), ("unlock", Do(V::Unlock)), ("pause", Do(V::Pause)),
        ("resume", Do(V::Resume)), ("next", Do(V::Next)), ("previous", Do(V::Previous)), ("dock", Do(V::Dock)),
        ("clean", Do(V::Clean)), ("locate", Do(V::Locate)), ("mow", Do(V::Mow)), ("water", Do(V::Water)),
        ("press", Do(V::Press)), ("arm", Do(V::Arm)), ("disarm", Do(V::Disarm)), ("oscillate", Do(V::Oscillate)),
    ]
};

#[rustfmt::skip]
const DIALS: [(&str, Option<Property>); 10] = {
    use Property::*;
    [
        ("level", None), ("brightness", Some(Brightness)), ("colour", Some(Colour)), ("white", Some(White)),
        ("temperature", Some(Temperature)), ("volume", Some(Volume)), ("speed", Some(Speed)),
        ("position", Some(Position)), ("tilt", Some(Tilt)), ("humidity", Some(Humidity)),
    ]
};

pub(super) fn dial_name(property: Option<Property>) -> &'static str {
    DIALS.iter().find(|(_, own)| *own == property).map_or("level", |(name, _)| name)
}

impl Operation {
    /// Its name in `devices.toml`.
    pub(crate) fn name(&self) -> &'static str {
        match self {
            Self::Set(..) | Self::Adjust(..) => dial_name(self.property()),
            _ => PLAIN.iter().find(|(_, own)| own == self).map_or("", |(name, _)| name),
        }
    }

    /// The operation of that name. One that sets a dial sets it to `number`, in the dial's own unit.
    pub(crate) fn named(name: &str, number: f64) -> Option<Self> {
        let set = |(_, property): &(&str, Option<Property>)| {
            let unit = property.filter(|own| matches!(own, Property::Speed | Property::Volume)).map(|_| Unit::Percent);
            Self::Set(*property, vec![Value::Number(number, unit)])
        };
        let plain = PLAIN.iter().find(|(own, _)| *own == name).map(|(_, operation)| operation.clone());
        plain.or_else(|| DIALS.iter().find(|(own, _)| *own == name).map(set))
    }

    /// The domains that it can apply to, in tiers from the most to the least likely.
    pub(crate) fn domains(&self) -> &'static [&'static str] {
        match self {
            Self::Do(Verb::Toggle) => Self::On.domains().get(..1).unwrap_or_default(),
            _ => devices::tiers(self.name()),
        }
    }

    /// The property that was named, or that its values show.
    pub(crate) fn property(&self) -> Option<Property> {
        let of_value = |value: &Value| match value {
            Value::Colour(_) | Value::AnotherColour => Some(Property::Colour),
            Value::White(_) | Value::Number(_, Some(Unit::Kelvin)) => Some(Property::White),
            Value::Number(_, Some(Unit::Degrees(_))) | Value::Mode(_) | Value::Range(..) => Some(Property::Temperature),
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
        match self {
            Self::Do(Verb::Start | Verb::Dock) => None,
            Self::Do(Verb::Water) => kind_named("sprinkler"),
            _ => kind_named(devices::device(self.domains().first()?.split(' ').next()?)?.kind.as_ref()?),
        }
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

    /// Of several devices, whether this is one that it would make a difference to.
    pub(crate) fn prefers(&self, entity: &Entity) -> bool {
        let state = entity.state.value.as_str();
        match (self, entity.domain()) {
            (Self::Do(Verb::Dock), _) => !matches!(state, "docked" | "unavailable"),
            (Self::Mute(false), _) => entity.state.flag("is_volume_muted"),
            (Self::Do(Verb::Resume | Verb::Start), "media_player") => state == "paused",
            (Self::On, _) => false,
            (Self::Adjust(_, sign, _), "climate") => state == if *sign > 0 { "heat" } else { "cool" },
            (Self::Off | Self::Adjust(_, -1, _), "light") => state == "on",
            (_, "climate") => state != "off",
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

    /// What is sent to this device, in order.
    pub(crate) fn calls(&self, entity: &Entity, hints: Hints, home: &Home) -> Read<Vec<Call>> {
        let operation = self.as_meant_for(entity, hints.kind, home);
        let of_thermostat =
            (entity.domain() == "climate").then(|| climate::calls(&operation, hints.kind, entity, home));
        let calls = match of_thermostat.flatten() {
            Some(calls) => calls?,
            None => Vec::from_iter(operation.call(entity, hints, home)?),
        };
        let unable = || services::unsupported(entity, self.ability());
        for call in &calls {
            services::admit(call, entity).map_err(|rejection| match rejection {
                Rejection::NotAllowed { .. } => unable(),
                other => other,
            })?;
        }
        if calls.is_empty() { Err(unable()) } else { Ok(calls) }
    }

    /// The same words ask something else of slats, of an awning, and of what is on already.
    fn as_meant_for(&self, entity: &Entity, kind: Option<&'static Kind>, home: &Home) -> Self {
        let is = |plural| kind.is_some_and(|kind| kind.is(plural));
        let state = entity.state.value.as_str();
        let only_tilts = entity.domain() == "cover"
            && entity.supports(feature::ANY_TILT)
            && !entity.supports(feature::OPEN | feature::POSITION);
        let tilt = |level| Self::Set(Some(Property::Tilt), vec![Value::Number(level, None)]);
        match self {
            Self::Do(Verb::Toggle) if matches!(state, "off" | "standby") => Self::On,
            Self::Do(Verb::Toggle) => Self::Off,
            Self::Do(Verb::Light) if state == "on" && colour::dims(entity) => {
                Self::Adjust(None, 1, Amount::Steps(None))
            }
            // A lamp on a switch gets brighter only by coming on.
            Self::Adjust(Some(Property::Brightness), 1, Amount::Steps(_))
                if entity.domain() == "switch" && state == "off" && nature::of(entity, home).role == Role::Light =>
            {
                Self::On
            }
            Self::On if is("media players") && matches!(state, "paused" | "playing") => Self::Do(Verb::Resume),
            Self::Do(Verb::Open) if is("slats") => tilt(100.0),
            Self::Do(Verb::Close) if is("slats") => tilt(0.0),
            Self::Adjust(None, sign, Amount::Steps(None)) if only_tilts => tilt(if *sign > 0 { 100.0 } else { 0.0 }),
            Self::Set(_, values) if is("slats") || only_tilts => Self::Set(Some(Property::Tilt), values.clone()),
            Self::Adjust(_, sign, amount) if is("slats") || only_tilts => {
                Self::Adjust(Some(Property::Tilt), *sign, *amount)
            }
            // An awning that is let down is open.
            Self::Adjust(None, sign, amount) if entity.class() == Some("awning") || is("awnings") => {
                Self::Adjust(None, -sign, *amount)
            }
            _ => self.clone(),
        }
    }

    fn call(&self, entity: &Entity, hints: Hints, home: &Home) -> Read<Option<Call>> {
        let is_of_lights = hints.kind.is_some_and(|kind| kind.is("lights") || kind.is("lamps"));

        Ok(match (self, entity.domain(), hints.arming) {
            (Self::Set(_, values), ..) => adjust::set(self.property(), values, entity, home)?,
            (Self::Adjust(_, sign, amount), ..) => adjust::step(self.property(), *sign, *amount, entity, home)?,
            (Self::Do(Verb::Open | Verb::Close), "light", _) if !is_of_lights => None,
            (Self::On | Self::Do(Verb::Arm), "alarm_control_panel", Some(mode)) => {
                Some(Call::on(&entity.id, &format!("alarm_arm_{mode}")))
            }
            _ => devices::call(self.name(), entity),
        })
    }
}
