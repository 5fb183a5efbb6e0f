//! The entities that an intent's slots mean, for a speaker who stands in an area.
//! With no name, only exposed ones count; and "here" never spreads to the whole home's lights or covers.

use serde_json::Value;

use super::{Intent, UNKNOWN};
use crate::{
    home::{AreaId, Entity, Home, Role, words},
    language::{
        Read, Situation,
        ground::{devices::Reach, nature, resolve::prefer, sweep::Sweep, thermostat, twins},
    },
    plan::Rejection,
};

impl Intent {
    /// Every entity that is meant. With no `domains`, any will do.
    pub(super) fn all<'a>(&self, domains: &[&str], situation: &Situation<'a>) -> Read<Vec<&'a Entity>> {
        let mut found = self.candidates(domains, situation.home)?;
        if self.text("name").is_some() {
            return Ok(vec![single(found, &|_| true, situation)?]);
        }
        if !["domain", "device_class"].iter().any(|slot| self.slots.contains_key(*slot)) && domains.len() != 1 {
            return Err(UNKNOWN);
        }
        let sweep = self.sweep();
        found.retain(|entity| !sweep.leaves_out(entity, situation.home));
        // "All the lights" are no more a status light or a freezer's plug than they are in English.
        if !self.changes_nothing() {
            found.retain(|entity| !matches!(nature::of(entity, situation.home).role, Role::Setting | Role::Appliance));
        }
        match situation.area.filter(|_| self.here) {
            Some(area) => found.retain(|entity| entity.area.as_ref() == Some(area)),
            None if self.here => {
                prefer(&mut found, |entity| situation.chosen.contains(&entity.id));
                if found.iter().any(|entity| entity.area != found[0].area && !situation.chosen.contains(&entity.id)) {
                    return Err(ambiguous(&found));
                }
            }
            None => {}
        }
        let found: Vec<_> = found.into_iter().flat_map(|entity| sweep.members(entity, situation.home)).collect();
        if found.is_empty() { Err(none_there(domains, situation)) } else { Ok(found) }
    }

    fn sweep(&self) -> Sweep {
        let is_about = |slot, own| self.slots.contains_key(slot) && self.allows(slot, Some(own));
        let names_openers =
            is_about("domain", "lock") || ["door", "gate", "garage"].iter().any(|own| is_about("device_class", own));
        match self.name.as_str() {
            _ if names_openers || self.changes_nothing() => Sweep::All,
            "HassTurnOff" | "HassStopMoving" => Sweep::Closing,
            _ => Sweep::Other,
        }
    }

    /// The one entity that is meant. Of several, those that `suit` come first.
    pub(super) fn one<'a>(
        &self,
        domains: &[&str],
        reach: Reach,
        suits: &dyn Fn(&Entity) -> bool,
        situation: &Situation<'a>,
    ) -> Read<&'a Entity> {
        let mut found = self.candidates(domains, situation.home)?;
        if let Some(area) = situation.area.filter(|_| self.here && reach == Reach::Area) {
            found.retain(|entity| entity.area.as_ref() == Some(area));
        }
        if found.is_empty() { Err(none_there(domains, situation)) } else { single(found, suits, situation) }
    }

    /// The areas that were named, if any were.
    pub(super) fn place(&self, home: &Home) -> Read<Option<Vec<AreaId>>> {
        let layout = &home.layout;
        let (said, areas): (_, Vec<_>) = match (self.text("area"), self.text("floor")) {
            (Some(said), _) => {
                let named = layout.areas.iter().filter(|(_, area)| is_called(said, &area.name, &area.aliases));
                let by_id = layout.areas.get_key_value(&said.into());
                (said, named.chain(by_id).take(1).collect())
            }
            (None, Some(said)) => {
                let is_it = |id: &String| {
                    id == said
                        || layout.floors.get(id).is_some_and(|floor| is_called(said, &floor.name, &floor.aliases))
                };
                (said, layout.areas.iter().filter(|(_, area)| area.floor_id.as_ref().is_some_and(is_it)).collect())
            }
            (None, None) => return Ok(None),
        };
        if areas.is_empty() {
            return Err(Rejection::UnknownName { heard: said.into() });
        }
        Ok(Some(areas.into_iter().map(|(id, _)| id.clone()).collect()))
    }

    fn candidates<'a>(&self, domains: &[&str], home: &'a Home) -> Read<Vec<&'a Entity>> {
        let place = self.place(home)?;
        let fits = |entity: &&Entity| {
            (domains.is_empty() || domains.contains(&entity.domain()))
                && self.allows("domain", Some(entity.domain()))
                && self.allows("device_class", entity.class())
                && place.as_ref().is_none_or(|areas| entity.area.as_ref().is_some_and(|area| areas.contains(area)))
        };
        let pool = home.entities().iter().filter(fits);
        let Some(name) = self.text("name") else { return Ok(pool.filter(|entity| entity.exposed).collect()) };
        // Home Assistant lists no target for a name that is not exposed, or that several share.
        let mut found: Vec<_> = self.targets.iter().filter_map(|id| home.entity(id)).filter(fits).collect();
        if found.is_empty() {
            let aliases = |entity: &Entity| home.layout.entries.get(&entity.id).map_or(&[][..], |own| &own.aliases[..]);
            found.extend(pool.filter(|own| own.id.as_str() == name || is_called(name, &own.name, aliases(own))));
            prefer(&mut found, |entity| entity.exposed);
        }
        if found.is_empty() { Err(Rejection::UnknownName { heard: name.into() }) } else { Ok(found) }
    }

    /// A slot may hold one value or several.
    fn allows(&self, slot: &str, own: Option<&str>) -> bool {
        match self.slots.get(slot) {
            None => true,
            Some(Value::Array(values)) => values.iter().any(|value| own.is_some() && value.as_str() == own),
            Some(value) => own.is_some() && value.as_str() == own,
        }
    }
}

fn is_called(said: &str, name: &str, aliases: &[String]) -> bool {
    let said = words::letters(said);
    aliases.iter().map(String::as_str).chain([name]).any(|own| words::letters(own) == said)
}

fn single<'a>(mut found: Vec<&'a Entity>, suits: &dyn Fn(&Entity) -> bool, situation: &Situation) -> Read<&'a Entity> {
    prefer(&mut found, |entity| situation.chosen.contains(&entity.id));
    prefer(&mut found, |entity| situation.area.is_some() && entity.area.as_ref() == situation.area);
    prefer(&mut found, suits);
    prefer(&mut found, |entity| entity.domain() == "climate" && !thermostat::is_room_unit(entity));
    let found = twins::once(found, situation.home);
    match found[..] {
        [only] => Ok(only),
        _ => Err(ambiguous(&found)),
    }
}

fn ambiguous(entities: &[&Entity]) -> Rejection {
    Rejection::Ambiguous { choices: entities.iter().map(|entity| entity.id.clone()).collect() }
}

fn none_there(domains: &[&str], situation: &Situation) -> Rejection {
    let kind = if let [domain] = domains { domain.replace('_', " ") } else { "such device".into() };
    Rejection::NoneThere { kind, area: situation.area.cloned() }
}
