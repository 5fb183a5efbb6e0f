//! The calls for an intent that acts on devices. Each device's service is picked as it is for English.

use super::{Intent, UNKNOWN};
use crate::{
    home::Entity,
    language::{
        Read, Situation,
        ground::{
            devices::{self, Reach},
            operate::{Amount, Hints, Operation, Value},
        },
        parse::tag::{Property, Unit, Verb},
    },
    phrase::Phrase,
    plan::{
        Call, Rejection, colour,
        services::{self, feature},
    },
};

const PLAYERS: &[&str] = &["media_player"];

impl Intent {
    pub(super) fn calls(&self, situation: &Situation) -> Read<Vec<Call>> {
        let name = self.name.strip_prefix("Hass").ok_or(UNKNOWN)?;
        if let Some(call) = self.with_words(name, situation)? {
            return Ok(vec![call]);
        }
        let (operation, domains, reach) = match (name, devices::intent(&self.name)) {
            ("LightSet", _) => (self.light_setting()?, vec!["light"], None),
            ("SetVolumeRelative", _) => (self.volume_step()?, PLAYERS.to_vec(), Some(Reach::Area)),
            (_, Some(row)) => {
                let slot = row.slot.as_deref();
                self.has_targets_and(slot.as_slice())?;
                let number = slot.map_or(Ok(0.0), |slot| self.number(slot)?.ok_or(UNKNOWN))?;
                let operation = Operation::named(&row.operation, number).ok_or(UNKNOWN)?;
                (operation, row.domains.iter().map(String::as_str).collect(), row.one)
            }
            _ => return Err(UNKNOWN),
        };
        let entities = match reach {
            Some(Reach::Area) => vec![self.player(&operation, situation)?],
            Some(Reach::Home) => vec![self.one(
                &domains,
                Reach::Home,
                &|entity| entity.domain() != "climate" && operation.prefers(entity),
                situation,
            )?],
            None => self.all(&domains, situation)?,
        };
        operate(&operation, &entities, situation)
    }

    fn light_setting(&self) -> Read<Operation> {
        self.has_targets_and(&["brightness", "color", "temperature"])?;
        let named = |said: &str| {
            let known = colour::NAMES.iter().find(|(name, _)| name.replace(' ', "") == said.replace(' ', ""));
            known.map(|(_, rgb)| Value::Colour(*rgb)).ok_or(UNKNOWN)
        };
        let values = [
            self.slots.get("color").map(|value| named(value.as_str().unwrap_or_default())).transpose()?,
            self.number("temperature")?.map(|kelvin| Value::White(kelvin as u32)),
            self.number("brightness")?.map(|level| Value::Number(level, Some(Unit::Percent))),
        ];
        let values: Vec<_> = values.into_iter().flatten().collect();
        if values.is_empty() { Err(UNKNOWN) } else { Ok(Operation::Set(Some(Property::Brightness), values)) }
    }

    fn volume_step(&self) -> Read<Operation> {
        self.has_targets_and(&["volume_step"])?;
        let (sign, amount) = match self.text("volume_step") {
            Some("up") => (1, Amount::Steps(None)),
            Some("down") => (-1, Amount::Steps(None)),
            _ => {
                let step = self.number("volume_step")?.ok_or(UNKNOWN)?;
                (step.signum() as i8, Amount::By(step.abs(), Some(Unit::Percent)))
            }
        };
        Ok(Operation::Adjust(Some(Property::Volume), sign, amount))
    }

    fn player<'a>(&self, operation: &Operation, situation: &Situation<'a>) -> Read<&'a Entity> {
        let player = self.one(PLAYERS, Reach::Area, &|entity| operation.prefers(entity), situation)?;
        // The word for "pause" is often the word for "stop", which then is only about the conversation.
        let is_idle = *operation == Operation::Do(Verb::Pause) && self.here && !operation.prefers(player);
        if is_idle { Err(Rejection::Fixed(Phrase::NothingPlaying)) } else { Ok(player) }
    }

    /// The intents that pass on words: an item, a search, a mode or a room. `None` for any other.
    fn with_words(&self, name: &str, situation: &Situation) -> Read<Option<Call>> {
        let call = |domain, reach, suits: &dyn Fn(&Entity) -> bool, service, slot, key| -> Read<Call> {
            self.has_targets_and(&[slot, "media_class"])?;
            let entity = self.one(&[domain], reach, suits, situation)?;
            Ok(Call::on(&entity.id, service).with(key, self.text(slot).ok_or(UNKNOWN)?))
        };
        let edit = |service| {
            let is_shopping = |list: &Entity| list.id.object() == "shopping_list";
            call("todo", Reach::Home, &is_shopping, service, "item", "item")
        };
        Ok(Some(match name {
            "ListAddItem" | "ShoppingListAddItem" => edit("add_item")?,
            "ListCompleteItem" | "ShoppingListCompleteItem" => edit("update_item")?.with("status", "completed"),
            "ListRemoveItem" => edit("remove_item")?,
            "ClimateSetFanMode" => call("climate", Reach::Home, &|_| true, "set_fan_mode", "fan_mode", "fan_mode")?,
            "HumidifierMode" => call("humidifier", Reach::Home, &|_| true, "set_mode", "mode", "mode")?,
            "MediaSearchAndPlay" => {
                let searches = |player: &Entity| player.supports(feature::SEARCH_MEDIA);
                let search =
                    call("media_player", Reach::Area, &searches, "search_media", "search_query", "search_query")?;
                self.text("media_class")
                    .iter()
                    .fold(search, |search, class| search.with("media_filter_classes", [*class]))
            }
            "VacuumCleanArea" => self.cleaning(situation)?,
            _ => return Ok(None),
        }))
    }

    /// Here the area is what is to be cleaned, and not where the vacuum stands.
    fn cleaning(&self, situation: &Situation) -> Read<Call> {
        self.has_targets_and(&[])?;
        let here = || situation.area.filter(|_| self.here).map(|area| vec![area.clone()]);
        let areas = self.place(situation.home)?.or_else(here).ok_or(UNKNOWN)?;
        let mut anywhere = self.clone();
        anywhere.slots.retain(|slot, _| slot == "name");
        let vacuum = anywhere.one(&["vacuum"], Reach::Home, &|own| own.supports(feature::CLEAN_AREA), situation)?;
        let areas: Vec<_> = areas.into_iter().map(String::from).collect();
        Ok(Call::on(&vacuum.id, "clean_area").with("cleaning_area_id", areas))
    }
}

/// Of several devices, those that cannot do it are passed over.
fn operate(operation: &Operation, entities: &[&Entity], situation: &Situation) -> Read<Vec<Call>> {
    let home = situation.home;
    let members = |own: &&Entity| if own.domain() == "group" { home.devices(&own.id) } else { vec![own.id.clone()] };
    let (mut calls, mut obstacle) = (Vec::new(), UNKNOWN);
    for entity in entities.iter().flat_map(members).filter_map(|id| home.entity(&id)) {
        let own = devices::device(entity.domain()).and_then(|device| device.as_intent.get(operation.name()));
        let operation = own.and_then(|name| Operation::named(name, 0.0)).unwrap_or_else(|| operation.clone());
        let applies = operation.domains().iter().flat_map(|tier| tier.split(' ')).any(|own| own == entity.domain());
        let call = match applies {
            true => operation.calls(entity, Hints { kind: None, arming: None }, home),
            false => Err(services::unsupported(entity, operation.ability())),
        };
        match call {
            Err(why @ (Rejection::Unsupported { .. } | Rejection::Unavailable { .. })) => obstacle = why,
            more => calls.extend(more?),
        }
    }
    if calls.is_empty() { Err(obstacle) } else { Ok(Call::merge(calls)) }
}
