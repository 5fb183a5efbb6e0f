//! The table in `devices.toml`: for each domain and operation, the services that do it.

use std::{
    collections::{BTreeMap, HashMap},
    sync::LazyLock,
};

use serde::Deserialize;
use serde_json::Value;

use crate::{
    home::Entity,
    plan::{Call, services},
};

static TABLE: LazyLock<Table> =
    LazyLock::new(|| toml::from_str(include_str!("../devices.toml")).expect("a test reads it"));

/// For each operation, its domains in tiers.
static TIERS: LazyLock<HashMap<&str, Vec<&str>>> = LazyLock::new(|| {
    static JOINED: LazyLock<BTreeMap<(&str, usize), String>> = LazyLock::new(|| {
        let mut domains = BTreeMap::<_, Vec<&str>>::new();
        for device in &TABLE.devices {
            device.operations().for_each(|ranked| domains.entry(ranked).or_default().push(&device.domain));
        }
        domains.into_iter().map(|(ranked, domains)| (ranked, domains.join(" "))).collect()
    });
    let mut tiers = HashMap::<_, Vec<_>>::new();
    JOINED.iter().for_each(|((operation, _), domains)| tiers.entry(*operation).or_default().push(domains.as_str()));
    tiers
});

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Table {
    #[serde(rename = "device")]
    devices: Vec<Device>,
    #[serde(rename = "intent")]
    intents: HashMap<String, IntentRow>,
}

/// The data file says what each field is.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Device {
    domain: String,
    pub(crate) kind: Option<String>,
    does: HashMap<String, String>,
    also: HashMap<String, String>,
    at_last: HashMap<String, String>,
    dials: HashMap<String, Dial>,
    level: Option<String>,
    pub(crate) as_intent: HashMap<String, String>,
}

/// One thing on a device that takes a number, in the units that people say.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Dial {
    pub(crate) service: String,
    pub(crate) key: String,
    /// The attribute that shows it; with none, the state does.
    pub(crate) shown: Option<String>,
    pub(crate) unit: Option<DialUnit>,
    pub(crate) step: f64,
    #[serde(default)]
    rank: usize,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum DialUnit {
    Percent,
    Degrees,
    Kelvin,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct IntentRow {
    pub(crate) operation: String,
    pub(crate) slot: Option<String>,
    #[serde(default)]
    pub(crate) domains: Vec<String>,
    pub(crate) one: Option<Reach>,
}

/// Where to look for the one device that is meant, if the speaker's area has none.
#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Reach {
    Area,
    Home,
}

pub(crate) fn device(domain: &str) -> Option<&'static Device> {
    TABLE.devices.iter().find(|device| device.domain.split(' ').any(|own| own == domain))
}

/// Every domain of the table, as one tier.
pub(crate) fn all() -> &'static str {
    static ALL: LazyLock<String> =
        LazyLock::new(|| TABLE.devices.iter().map(|device| device.domain.as_str()).collect::<Vec<_>>().join(" "));
    &ALL
}

pub(crate) fn intent(name: &str) -> Option<&'static IntentRow> {
    TABLE.intents.get(name)
}

/// The domains that can do it, in tiers from the most to the least likely, each separated by spaces.
pub(crate) fn tiers(operation: &str) -> &'static [&'static str] {
    TIERS.get(operation).map_or(&[], Vec::as_slice)
}

/// The first of the operation's calls that the entity can take; else the first, for the check to refuse with its reason.
pub(crate) fn call(operation: &str, entity: &Entity) -> Option<Call> {
    let device = device(entity.domain())?;
    let written = device.ranks().into_iter().find_map(|rank| rank.get(operation))?;
    let mut calls = written.split(',').map(|written| parse(written, entity));
    calls.clone().find(|call| services::admit(call, entity).is_ok()).or_else(|| calls.next())
}

/// "set_cover_position position=100"
fn parse(written: &str, entity: &Entity) -> Call {
    let mut words = written.split_whitespace();
    let call = Call::on(&entity.id, words.next().unwrap_or_default());
    words.filter_map(|field| field.split_once('=')).fold(call, |call, (key, value)| {
        call.with(key, serde_json::from_str(value).unwrap_or_else(|_| Value::from(value)))
    })
}

impl Device {
    fn ranks(&self) -> [&HashMap<String, String>; 3] {
        [&self.does, &self.also, &self.at_last]
    }

    /// Each with its rank.
    fn operations(&self) -> impl Iterator<Item = (&str, usize)> {
        let ranks = self.ranks().into_iter().enumerate();
        let plain = ranks.flat_map(|(rank, operations)| operations.keys().map(move |name| (name.as_str(), rank)));
        let dials = self.dials.iter().map(|(name, dial)| (name.as_str(), dial.rank));
        plain.chain(dials).chain(self.dial("level").map(|dial| ("level", dial.rank / 2)))
    }

    pub(crate) fn dial(&self, name: &str) -> Option<&Dial> {
        self.dials.get(if name == "level" { self.level.as_deref()? } else { name })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        language::ground::{kinds::kind_named, operate::Operation},
        plan::services::Service,
    };

    #[test]
    fn the_table_holds_only_known_operations_and_allowed_services() {
        for device in &TABLE.devices {
            let plain = device.ranks().into_iter().flat_map(HashMap::values).flat_map(|calls| calls.split(','));
            let plain = plain.filter_map(|call| call.split_whitespace().next());
            for service in plain.chain(device.dials.values().map(|dial| dial.service.as_str())) {
                assert!(device.domain.split(' ').all(|domain| Service::find(domain, service).is_some()), "{service}");
            }
            let renamed = device.as_intent.values().map(String::as_str);
            for name in device.operations().map(|(name, _)| name).chain(renamed) {
                assert_eq!(Operation::named(name, 1.0).map(|operation| operation.name()), Some(name));
            }
            assert!(device.kind.iter().all(|noun| kind_named(noun).is_some()), "{}", device.domain);
        }
        assert!(TABLE.intents.values().all(|row| Operation::named(&row.operation, 1.0).is_some()));
    }
}
