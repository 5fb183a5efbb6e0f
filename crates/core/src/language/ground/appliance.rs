//! Finds the sensors that tell how an appliance's program is going: those that are named after it, and those of the
//! same device.

use super::{description::Description, owners, things::THINGS};
use crate::{
    home::{
        Entity, EntityId, Home, Role,
        words::{self, Word},
    },
    language::parse::question::Asked,
    plan::Appliance,
};

/// The appliance that these words name, if there is just one.
pub(crate) fn named(name: &[Word], home: &Home) -> Option<Appliance> {
    let stems: Vec<_> = name.iter().map(Word::stem).collect();
    let owner = owners::Owner::new(&stems, home)?;
    let names = &THINGS.names;
    let own =
        |domain| home.exposed(domain).filter(|entity| owner.has(entity, home) && !names.no_progress.in_name_of(entity));
    let unit = |sensor: &Entity| sensor.state.text("unit_of_measurement").map(str::to_owned);
    let first = |test: &dyn Fn(&Entity) -> bool| {
        own("sensor")
            .filter(|sensor| test(sensor))
            .min_by_key(|sensor| !sensor.state.is_known())
            .map(|sensor| sensor.id.clone())
    };
    let says_state = |sensor: &&Entity| {
        let is_bare = sensor.domain() == "sensor" && owner.is_all_of(sensor);
        let has_words = unit(sensor).is_none() && matches!(sensor.class(), None | Some("enum" | "running"));
        has_words && (is_bare || sensor.class() == Some("running") || names.progress.in_name_of(sensor))
    };
    let tells_time = |sensor: &Entity| {
        let is_a_time = unit(sensor).is_none_or(|unit| ["s", "min", "h", "minutes"].contains(&unit.as_str()));
        names.time_left.in_name_of(sensor) && is_a_time
    };
    let states: Vec<_> =
        own("sensor").chain(own("binary_sensor")).filter(says_state).filter(|own| !tells_time(own)).collect();
    let plugs: Vec<_> = own("switch").filter(|plug| owner.is_all_of(plug)).collect();
    let found = Appliance {
        name: owner.called().unwrap_or_else(|| crate::language::parse::sentence::join(name)),
        states: states.iter().map(|sensor| sensor.id.clone()).collect(),
        left: first(&tells_time),
        progress: first(&|sensor| unit(sensor).as_deref() == Some("%") && sensor.has_word("progress")),
        power: first(&|sensor| matches!(unit(sensor).as_deref(), Some("W" | "kW"))),
        plug: plugs.first().map(|plug| plug.id.clone()),
    };
    // A lamp on a plug has no program, and the states of two machines must not be mixed.
    let has_program = owner.is_appliance() || found.left.is_some() || found.progress.is_some();
    let mut devices = states.iter().map(|sensor| (&sensor.device, &sensor.area));
    let is_one = plugs.len() < 2
        && devices
            .next()
            .is_none_or(|first| devices.all(|other| other == first || other.0.is_none() != first.0.is_none()));
    (has_program && is_one && found.entities().next().is_some()).then_some(found)
}

/// The sensor that decides "if the washer is running".
pub(crate) fn state_sensor<'a>(asked: &Asked, described: &Description, home: &'a Home) -> Option<&'a Entity> {
    let is_about_program = asked.property.is_none() && matches!(asked.state(), Some("running" | "finished"));
    let is_no_appliance = described.kind.is_some_and(|kind| kind.role != Some(Role::Appliance));
    if !is_about_program || asked.is_survey() || is_no_appliance {
        return None;
    }
    let states: Vec<EntityId> = named(&words::split(&asked.phrase.heard()), home)?.states;
    let wanted = if asked.state() == Some("running") { "binary_sensor" } else { "sensor" };
    home.entity(states.iter().min_by_key(|id| id.domain() != wanted)?)
}
