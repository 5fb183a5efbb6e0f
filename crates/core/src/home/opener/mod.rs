//! Which devices let someone in: by their domain or class, or else by their name, an alias or their id.
//! A gate's relay may be shown as a light or a shutter, so no domain that can drive one is trusted.

mod name;
#[cfg(test)]
mod tests;

use super::{Entity, Home};
use name::{Evidence, Name, Role};

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Opener {
    /// A lock, an alarm panel, or a cover whose class is door, gate or garage.
    ByClass,
    /// A cover with no class, whose name does not say what it is.
    InDoubt,
    /// A door or gate that is shown as something else. A relay may be wired either way round.
    ByName,
    /// An alarm that is shown as something else, which turning it off disarms.
    Alarm,
}

impl Opener {
    /// Whether words for its domain, such as "the lights", would wrongly include it.
    pub fn is_disguised(self) -> bool {
        matches!(self, Self::ByName | Self::Alarm)
    }
}

impl Home {
    /// A group, scene or script is judged here by its name alone.
    pub fn opener(&self, entity: &Entity) -> Option<Opener> {
        *entity.opener.get_or_init(|| self.classify(entity))
    }

    fn classify(&self, entity: &Entity) -> Option<Opener> {
        let needed = match (entity.domain(), entity.class()) {
            ("lock" | "alarm_control_panel", _) | ("cover", Some("garage" | "gate" | "door")) => {
                return Some(Opener::ByClass);
            }
            ("cover" | "switch" | "button" | "input_button" | "input_boolean", _) => Evidence::Garage,
            ("select" | "input_select" | "valve", _) => Evidence::Door,
            ("light", _) if entity.state.list("supported_color_modes").any(|mode| mode != "onoff") => {
                Evidence::Mechanism
            }
            ("light" | "fan" | "siren" | "remote" | "number" | "input_number" | "group" | "scene" | "script", _) => {
                Evidence::Gate
            }
            ("media_player" | "climate" | "humidifier" | "water_heater", _) => Evidence::Mechanism,
            _ => return None,
        };
        let aliases = self.layout.entries.get(&entity.id).into_iter().flat_map(|entry| &entry.aliases);
        let names: Vec<_> = [&entity.name].into_iter().chain(aliases).map(|name| Name::new(name)).collect();
        let id = Name::new(entity.id.object());
        let is_action = matches!(entity.domain(), "button" | "input_button" | "scene" | "script");
        if is_action && names.iter().all(Name::only_secures) {
            return None;
        }
        // An id is often left over from the device, or is only the room: `light.garage`.
        let id_counts = !names.iter().any(Name::names_another_thing);
        let all = || names.iter().chain(id_counts.then_some(&id));
        let is_shade = matches!(entity.class(), Some("blind" | "curtain" | "shade" | "shutter" | "awning"));
        let is_lamp = entity.domain() == "light" && id.has(&[Role::Fitting]);
        let convinces = |name: &Name| match name.evidence() {
            Some(Evidence::Door) if is_shade && (name.has(&[Role::Terrace]) || id.names_a_shade()) => false,
            Some(Evidence::Gate) if is_lamp => false,
            Some(Evidence::Garage) if std::ptr::eq(name, &id) && entity.domain() != "cover" => false,
            evidence => evidence >= Some(needed),
        };
        let is_cover = entity.domain() == "cover";
        if all().any(convinces) || self.is_part_of_a_car(entity, &names) {
            Some(Opener::ByName)
        } else if !is_cover && needed != Evidence::Mechanism && is_an_alarm(entity, all()) {
            // Nothing says which way a button or a choice goes.
            Some(if is_action { Opener::ByName } else { Opener::Alarm })
        } else {
            let is_blank = is_cover && entity.class().is_none() && !entity.is_group();
            (is_blank && !names.iter().any(Name::names_a_shade)).then_some(Opener::InDoubt)
        }
    }

    /// A car has a name of its own, so "Comet Windows" are known by the "Comet Trunk", or by their device's lock.
    fn is_part_of_a_car(&self, entity: &Entity, names: &[Name]) -> bool {
        let is_part = |name: &Name| name.has(&[Role::Window, Role::Boot]) && !name.has(&[Role::Fitting]);
        if !matches!(entity.domain(), "cover" | "switch" | "button") || !names.iter().any(is_part) {
            return false;
        }
        let is_cars = |other: &Entity| {
            let name = Name::new(&other.name);
            name.has(&[Role::CarDoor, Role::CarPart]) || (other.domain() == "cover" && name.has(&[Role::Boot]))
        };
        let is_own_name = |word: &&String| self.names.place(word).is_none() && Name::new(word).has(&[Role::Unrelated]);
        let first_word = entity.spoken.first().and_then(|name| name.first()).filter(is_own_name);
        let namesakes = first_word.into_iter().flat_map(|word| self.named_with(word));
        let on_device = |other: &&Entity| entity.device.is_some() && other.device == entity.device;
        let siblings = self.in_domain("lock").iter().chain(self.in_domain("cover")).filter(on_device);
        is_cars(entity) || namesakes.chain(siblings).any(|other| other.domain() == "lock" || is_cars(other))
    }

    /// Whether these words speak of a door, a gate, an alarm or the like.
    pub fn speaks_of_an_opener(text: &str) -> bool {
        use Role::*;
        Name::new(text).has(&[Gate, Door, Opener, Lock, Alarm, Security, Car, CarDoor, Boot])
    }
}

/// A script or scene called "Alarm" raises one, or wakes someone. A siren only sounds one.
fn is_an_alarm<'a>(entity: &Entity, mut names: impl Iterator<Item = &'a Name>) -> bool {
    match entity.domain() {
        "scene" | "script" => false,
        "siren" => names.any(|name| name.names_an_alarm() && name.has(&[Role::Security])),
        _ => names.any(Name::names_an_alarm),
    }
}

impl Entity {
    /// Whether its name says that it is a lamp, a fan or the like.
    pub fn is_named_as_a_fitting(&self) -> bool {
        Name::new(&self.name).names_another_thing()
    }
}
