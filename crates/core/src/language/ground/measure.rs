//! Finds what to read to answer a question: a device's state, one of its attributes, or a sensor beside it.

use super::{
    ambient, appliance,
    description::Description,
    devices,
    kinds::{Kind, kind_named},
    presence,
    resolve::{Wanted, resolve, resolve_described},
};
use crate::language::{
    Read, Situation,
    parse::{
        description::{Noun, Phrase},
        question::Asked,
        tag::{Ask, Property},
    },
};
use crate::{
    home::{Entity, Home},
    plan::{Reading, Rejection, Test},
};

const DEVICES: &str = "light switch fan media_player climate humidifier water_heater vacuum lawn_mower valve cover lock alarm_control_panel";
const OTHERS: &str = "binary_sensor sensor input_boolean number input_number select input_select person device_tracker weather todo script group";
/// A question about more than this is asked back, not answered for each.
const MOST_ANSWERED: usize = 4;

pub(crate) struct Subject {
    pub(crate) readings: Vec<Reading>,
    pub(crate) test: Option<Test>,
    /// What they are called, in the plural.
    pub(crate) noun: &'static str,
}

pub(crate) fn subject(asked: &Asked, situation: &Situation) -> Read<Subject> {
    let described = Description::new(&asked.phrase, situation.home);
    if let Some(subject) = presence::read(asked, &described, situation) {
        return subject;
    }
    if let Some(sensor) = appliance::state_sensor(asked, &described, situation.home) {
        return Ok(Subject {
            test: asked.test.clone().filter(|_| sensor.domain() == "binary_sensor"),
            readings: read_all(vec![sensor], None),
            noun: "devices",
        });
    }
    let mut test = asked.test.clone();
    let asks_what = asked.ask == Some(Ask::What) && asked.property.is_none();
    let kind = described.kind.map_or("devices", Kind::plural);
    let readings = match (asked.property, asked.state()) {
        (Some(_), _) if asked.most.is_some() => vec![extreme_room(asked.most == Some(1), situation.home)?],
        (Some(property), None | Some("low")) => property_readings(property, asked, &described, situation)?,
        // "What's playing?", "what song is this?"
        (None, state) if asks_what && (state == Some("playing") || (state.is_none() && kind == "media players")) => {
            test = None;
            let playing = |entity: &Entity| entity.state.value == "playing";
            let wanted = Wanted {
                implied: kind_named("player"),
                prefer: Some(&playing),
                roams: true,
                ..Wanted::any_of(&["media_player"])
            };
            read_all(find(asked, &described, wanted, situation)?, Some("media_title"))
        }
        // "How open are the blinds?"
        (None, Some("open" | "on"))
            if asked.wants_level && asked.ask != Some(Ask::HowMany) && !described.is_place_only() =>
        {
            test = None;
            state_holders(asked, &described, situation)?
                .into_iter()
                .map(|entity| Reading::of(entity, natural_attribute(entity)))
                .collect()
        }
        _ => {
            let numeric = matches!(test, Some(Test::Above(_) | Test::Below(_) | Test::Equals(_)));
            let reading = |entity: &Entity| Reading::of(entity, natural_attribute(entity).filter(|_| numeric));
            state_holders(asked, &described, situation)?.into_iter().map(reading).collect()
        }
    };
    // A thermostat that is heating is on, but "the AC" is not.
    let mode = described.kind.and_then(|kind| kind.mode.as_deref());
    if let Some(mode) = mode.filter(|_| readings.iter().all(|reading| reading.entity.domain() == "climate")) {
        match asked.state() {
            Some("on" | "running") => test = Some(Test::Is(mode.into())),
            Some("off") => test = Some(Test::IsNot(mode.into())),
            _ => {}
        }
    }
    // A lock cannot tell whether its door is open.
    if matches!(asked.state(), Some("open" | "closed"))
        && readings.iter().all(|reading| reading.entity.domain() == "lock")
    {
        test = None;
    }
    let noun = if asked.property == Some(Property::Battery) { "batteries" } else { kind };
    Ok(Subject { readings, test, noun })
}

pub(crate) fn read_all(entities: Vec<&Entity>, attribute: Option<&str>) -> Vec<Reading> {
    entities.into_iter().map(|entity| Reading::of(entity, attribute)).collect()
}

/// The number that is meant when a device is said to be above or below something.
fn natural_attribute(entity: &Entity) -> Option<&'static str> {
    Some(match entity.domain() {
        "climate" | "water_heater" => "current_temperature",
        "weather" => "temperature",
        "light" => "brightness",
        "fan" => "percentage",
        "cover" | "valve" => "current_position",
        "media_player" => "volume_level",
        "humidifier" => "current_humidity",
        _ => return None,
    })
}

/// Like `resolve`, but since an answer does no harm, a few devices that might be meant are all reported.
fn find<'a>(
    asked: &Asked,
    described: &Description,
    wanted: Wanted,
    situation: &Situation<'a>,
) -> Read<Vec<&'a Entity>> {
    let home = situation.home;
    let survey = asked.is_survey() || (asked.ask.is_some() && asked.test.is_some());
    if asked.phrase.is_empty() && asked.phrase.pronoun {
        let recent = situation.focus.iter().take(1).flat_map(|focus| &focus.entities).filter_map(|id| home.entity(id));
        let recent: Vec<_> = recent.filter(|entity| wanted.tier(entity).is_some()).collect();
        if !recent.is_empty() {
            return Ok(recent);
        }
    }
    // "Is music playing?" is about any player.
    let survey =
        survey || (asked.test.is_some() && described.kind.is_some_and(|kind| kind.plural() == "media players"));
    let widened = Phrase {
        everywhere: described.phrase.everywhere || (survey && !described.phrase.here),
        ..described.phrase.clone()
    };
    let described = &Description { phrase: &widened, ..described.clone() };
    match resolve_described(described, Wanted { whole_home: survey, several: survey, ..wanted }, situation) {
        Err(Rejection::Ambiguous { choices }) => {
            let entities: Vec<_> = choices.iter().filter_map(|id| home.entity(id)).collect();
            let is_unique = |entity: &&Entity| entities.iter().filter(|other| other.name == entity.name).count() == 1;
            let few = entities.len() <= MOST_ANSWERED && asked.test.is_none() && entities.iter().all(is_unique);
            let passes =
                |entity: &&Entity| asked.test.as_ref().map(|test| Reading::of(entity, None).passes(test, home));
            let agree = entities.len() <= MOST_ANSWERED
                && entities
                    .iter()
                    .all(|entity| entity.area == entities[0].area && passes(entity) == passes(&entities[0]));
            // A door's own state says more than its contact's.
            if let [door, contact] = entities[..]
                && agree
                && (door.domain(), contact.domain()) == ("cover", "binary_sensor")
            {
                return Ok(vec![door]);
            }
            if survey || described.is_plural() || few || (agree && asked.test.is_some()) {
                Ok(entities)
            } else {
                Err(Rejection::Ambiguous { choices })
            }
        }
        found => found,
    }
}

fn state_holders<'a>(asked: &Asked, described: &Description, situation: &Situation<'a>) -> Read<Vec<&'a Entity>> {
    let tries: &[&[&str]] = match asked.state() {
        Some("locked" | "unlocked") => &[&["lock"], &[DEVICES, OTHERS]],
        Some("open" | "closed") => &[&["cover valve binary_sensor"], &[DEVICES, OTHERS]],
        Some("playing" | "paused" | "muted") => &[&["media_player"], &[DEVICES, OTHERS]],
        Some("armed" | "disarmed") => &[&["alarm_control_panel"]],
        Some("on" | "off" | "running") => &[
            &[
                "light switch fan media_player climate humidifier water_heater vacuum lawn_mower valve alarm_control_panel",
                OTHERS,
            ],
            &[DEVICES],
        ],
        Some("wet" | "dry" | "detected" | "clear" | "connected" | "charging") => {
            &[&["binary_sensor"], &[DEVICES, OTHERS]]
        }
        // A garage door's light shares its name.
        _ => &[&["cover lock fan", DEVICES, OTHERS]],
    };
    // "What is on in the kitchen?", "is anything open?"
    if described.kind.is_none() && described.free.is_empty() && !(asked.phrase.pronoun && asked.phrase.is_empty()) {
        let domains: &[&str] = match asked.state() {
            Some("on" | "off" | "running") if asked.ask.is_none() && !asked.phrase.everything => &["light"],
            Some("on" | "off" | "running") => &["light switch fan media_player"],
            Some("open" | "closed") if asked.ask.is_none() && !asked.phrase.everything => &["cover binary_sensor"],
            Some("unavailable") => &[DEVICES],
            Some(_) => &tries[0][..1],
            None => return Err(Rejection::NotUnderstood),
        };
        let phrase = Phrase { everything: true, everywhere: !asked.phrase.here, ..asked.phrase.clone() };
        let mut found = resolve(&phrase, Wanted::any_of(domains), situation)?;
        found.retain(|entity| {
            entity.domain() != "binary_sensor"
                || !matches!(asked.state(), Some("open" | "closed"))
                || matches!(entity.state_word(), "open" | "closed")
        });
        let is_garage = |entity: &&Entity| super::resolve::is_garage(entity);
        if asked.ask.is_none()
            && !asked.phrase.everything
            && found.iter().any(is_garage)
            && !described.places.is_empty()
        {
            found.retain(is_garage);
        }
        return Some(found).filter(|found| !found.is_empty()).ok_or(Rejection::NotUnderstood);
    }
    let mut failure = Rejection::NotUnderstood;
    let any_other = [devices::all()];
    let is_powered = matches!(asked.state(), None | Some("on" | "off" | "running"));
    for domains in tries.iter().copied().chain(is_powered.then_some(&any_other[..])) {
        match find(asked, described, Wanted::any_of(domains), situation) {
            Err(rejection) if rejection.is_doubt() => failure = rejection,
            found => return found,
        }
    }
    // "How much energy is the plug using?" is about a sensor that is named after the plug.
    let foreign = described.kind.is_none() && asked.test.is_none() && described.places.is_empty();
    sensors(asked, &asked.phrase, situation).map_err(|_| if foreign { Rejection::NotUnderstood } else { failure })
}

fn sensors<'a>(asked: &Asked, phrase: &Phrase, situation: &Situation<'a>) -> Read<Vec<&'a Entity>> {
    let mut described = Description::new(phrase, situation.home);
    described.kind = None;
    described.free.append(&mut described.kind_nouns);
    find(asked, &described, Wanted::any_of(&["sensor", "binary_sensor"]), situation)
}

fn property_readings(
    property: Property,
    asked: &Asked,
    described: &Description,
    situation: &Situation,
) -> Read<Vec<Reading>> {
    let (domains, kind, attribute, class): (&[&str], _, _, _) = match property {
        Property::Temperature => {
            (&["climate water_heater", "weather"], "thermostat", "current_temperature", "temperature")
        }
        Property::Humidity => (&["climate humidifier", "weather"], "thermostat", "current_humidity", "humidity"),
        Property::Battery => (&[DEVICES, OTHERS], "", "battery_level", "battery"),
        Property::Target => (&["climate water_heater", DEVICES, OTHERS], "thermostat", "temperature", ""),
        Property::Brightness => (&["light"], "light", "brightness", "illuminance"),
        Property::Colour => (&["light"], "light", "rgb_color", ""),
        Property::White => (&["light"], "light", "color_temp_kelvin", ""),
        Property::Volume => (&["media_player"], "player", "volume_level", ""),
        Property::Speed => (&["fan"], "fan", "percentage", "speed"),
        Property::Position | Property::Tilt => (&["cover valve"], "cover", "current_position", ""),
    };
    let home = situation.home;
    let reading = |entity: &Entity| match (entity.domain(), property) {
        ("weather", _) => Reading::of(entity, Some(class)),
        ("humidifier", Property::Target) => Reading::of(entity, Some("humidity")),
        (domain, Property::Target) if domain != "climate" && domain != "water_heater" => {
            Reading::of(entity, natural_attribute(entity))
        }
        _ => Reading::of(entity, Some(attribute)),
    };
    let playing = |entity: &Entity| entity.state.value == "playing";
    let devices = || {
        find(
            asked,
            described,
            Wanted { implied: kind_named(kind), prefer: Some(&playing), ..Wanted::any_of(domains) },
            situation,
        )
    };
    let on_device = || {
        let mut readings: Vec<_> = devices()?.into_iter().map(reading).collect();
        if matches!(property, Property::Temperature | Property::Humidity | Property::Battery) {
            readings.retain(|reading| {
                reading.number(home).is_some() || home.entity(&reading.entity).is_some_and(|e| e.state.is_unavailable())
            });
        }
        Some(readings).filter(|readings| !readings.is_empty()).ok_or(Rejection::NotUnderstood)
    };
    if class.is_empty() {
        return on_device();
    }
    let by_sensor = || {
        let mut phrase = asked.phrase.clone();
        phrase.nouns.push(Noun::new(class));
        let mut found = sensors(asked, &phrase, situation)?;
        found.retain(|sensor| {
            property == Property::Battery || !described.is_place_only() || ambient::is_ambient(sensor, home)
        });
        Some(read_all(found, None)).filter(|found| !found.is_empty()).ok_or(Rejection::NotUnderstood)
    };
    let beside_device = || {
        let devices = devices()?;
        let beside = |sensor: &&Entity| {
            sensor.class() == Some(class)
                && sensor.device.is_some()
                && devices.iter().any(|own| own.device == sensor.device)
        };
        Some(read_all(home.exposed("sensor").filter(beside).collect(), None))
            .filter(|found| !found.is_empty())
            .ok_or(Rejection::NotUnderstood)
    };
    let outdoors = described.is_outdoors();
    let is_ambient = matches!(property, Property::Temperature | Property::Humidity) && described.is_place_only();
    let referred =
        asked.phrase.is_empty() && asked.phrase.pronoun && asked.ask.is_none() && !situation.focus.is_empty();
    if is_ambient
        && !referred
        && let Some(readings) = ambient_readings(class, described, situation)
    {
        return Ok(readings);
    }
    let weather = || {
        let is_meant = is_ambient && (outdoors || described.places.is_empty());
        ambient::weather(home).filter(|_| is_meant).map(|entity| vec![reading(entity)])
    };
    let prefers_device =
        !outdoors && (described.is_place_only() || matches!(property, Property::Brightness | Property::Speed));
    let first = if prefers_device { on_device() } else { by_sensor() };
    first.or_else(|failure| match failure.is_doubt() || matches!(failure, Rejection::NotExposed { .. }) {
        true => (if prefers_device { by_sensor() } else { on_device() }).or_else(|_| beside_device()).or_else(|_| {
            weather().ok_or(match failure {
                Rejection::NotExposed { .. } => failure,
                _ if described.is_place_only() => {
                    Rejection::NoneThere { kind: format!("{class} sensor"), area: described.areas().pop() }
                }
                _ => Rejection::NoneThere { kind: format!("{class} reading for {}", asked.phrase.heard()), area: None },
            })
        }),
        false => Err(failure),
    })
}

/// How warm or humid it is outside, in the house, or in each room that is meant.
fn ambient_readings(class: &str, described: &Description, situation: &Situation) -> Option<Vec<Reading>> {
    let home = situation.home;
    if described.is_outdoors() {
        return ambient::outside(class, home).map(|reading| vec![reading]);
    }
    if described.phrase.everywhere || described.is_indoors() {
        let wanted = Wanted { implied: kind_named("thermostat"), ..Wanted::any_of(&["climate"]) };
        let thermostats = resolve(&Phrase { everywhere: true, ..Phrase::default() }, wanted, situation).ok()?;
        let readings = read_all(thermostats, Some(&format!("current_{class}")));
        return Some(readings).filter(|all| !described.phrase.all && all.iter().all(|own| own.number(home).is_some()));
    }
    let areas =
        if described.places.is_empty() { situation.area.into_iter().cloned().collect() } else { described.areas() };
    let readings: Vec<_> = areas.iter().filter_map(|area| ambient::in_room(area, class, home)).collect();
    match &areas[..] {
        [area] if readings.is_empty() && ambient::is_outdoors(area, home) => Some(vec![ambient::outside(class, home)?]),
        _ => Some(readings).filter(|readings| !readings.is_empty()),
    }
}

fn extreme_room(highest: bool, home: &Home) -> Read<Reading> {
    let indoors = home.layout.areas.keys().filter(|area| !ambient::is_outdoors(area, home));
    let rank = |reading: Reading| Some((reading.number(home)? * if highest { 1.0 } else { -1.0 }, reading));
    let best = indoors
        .filter_map(|area| ambient::in_room(area, "temperature", home))
        .filter_map(rank)
        .max_by(|a, b| a.0.total_cmp(&b.0));
    best.map(|(_, reading)| reading)
        .ok_or(Rejection::NoneThere { kind: "temperature sensor in a room".into(), area: None })
}
