//! How an appliance's program is going. Its plug is always on, so only its own sensors can say.

use super::{
    description::Description,
    kinds::{Kind, kinds_ending},
    nature, rewording,
    things::{THINGS, Terms},
};
use crate::{
    home::{Entity, Home, Role},
    language::parse::question::Asked,
};

/// The sensor that answers "is the washer running?" or "is the washing done?".
pub(crate) fn progress<'a>(asked: &Asked, described: &Description, home: &'a Home) -> Option<&'a Entity> {
    if asked.property.is_some() || !matches!(asked.state(), None | Some("running" | "finished")) || asked.is_survey() {
        return None;
    }
    // "How much power does it use?" is about a number.
    let kind = kind(described, home).filter(|_| !asked.wants_level)?;
    let of_domain = |domain| sensor(kind, domain, &THINGS.names.progress, home);
    let (running, status) = (of_domain("binary_sensor"), of_domain("sensor"));
    if asked.state() == Some("running") { running.or(status) } else { status.or(running) }
        .or_else(|| time_left(described, home))
}

/// The sensor that answers "how long is left on the washer?".
pub(crate) fn time_left<'a>(described: &Description, home: &'a Home) -> Option<&'a Entity> {
    sensor(kind(described, home)?, "sensor", &THINGS.names.time_left, home)
}

fn kind(described: &Description, home: &Home) -> Option<&'static Kind> {
    let own = |described: &Description| {
        described
            .kind
            .filter(|kind| kind.role == Some(Role::Appliance) && kind.mode.is_none() && described.free.is_empty())
    };
    let reworded =
        || rewording::alternatives(described.phrase).iter().find_map(|other| own(&Description::new(other, home)));
    own(described).or_else(reworded)
}

/// The only one whose name has both the appliance and one of these terms.
fn sensor<'a>(kind: &Kind, domain: &str, terms: &Terms, home: &'a Home) -> Option<&'a Entity> {
    let is_its = |sensor: &&Entity| {
        let name = &nature::of(sensor, home).core;
        (1..name.len()).any(|end| kinds_ending(&name[..end]).any(|own| own == kind)) && !sensor.has_word("door")
    };
    match home.exposed(domain).filter(|sensor| terms.in_name_of(sensor)).filter(is_its).collect::<Vec<_>>()[..] {
        [only] => Some(only),
        _ => None,
    }
}
