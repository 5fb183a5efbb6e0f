//! The devices that a clause of a command is for: those that it names, implies or refers back to, less those spared.

use std::{collections::HashSet, sync::LazyLock};

use super::{
    ambient,
    description::Description,
    devices,
    kinds::{Kind, kind_named},
    nature,
    operate::{Operation, Value},
    players,
    resolve::{self, Wanted, resolve, resolve_described},
    sweep::{self, Sweep},
    things::THINGS,
    twins,
};
use crate::language::{
    Focus, Read, Situation,
    english::EN,
    frame::Frame,
    parse::{
        description::Phrase,
        follow_up::Gist,
        tag::{Property, Verb},
    },
};
use crate::{
    home::{Entity, EntityId, Home, Opener, words},
    plan::{
        Reading, Rejection, Test,
        services::{self, feature},
    },
};

/// Every domain that a command could be about, for saying why one does not apply. Real devices come first.
pub(crate) static DEVICES: LazyLock<[&str; 3]> = LazyLock::new(|| {
    let real = "light switch fan cover valve lock climate media_player vacuum lawn_mower humidifier water_heater alarm_control_panel";
    [real, "select input_select", devices::all()]
});

/// What a clause is about besides the devices that it changes.
#[derive(Default)]
pub(crate) struct Besides {
    /// The rooms that a vacuum is sent to.
    pub(crate) areas: Vec<String>,
    /// What "everything" could have meant, and is left as it is.
    pub(crate) left: Vec<EntityId>,
}

pub(crate) fn targets<'a>(
    operation: &Operation,
    clause: &Frame,
    described: &Description,
    situation: &Situation<'a>,
) -> Read<(Vec<&'a Entity>, Besides)> {
    let home = situation.home;
    // "In there" is the room of what was spoken of last.
    let there = situation.focus.first().and_then(|focus| home.entity(focus.entities.first()?)?.area.as_ref());
    let area = there.filter(|_| clause.there).or(situation.area);
    // "That light" is the one that was spoken of last, if it was a light.
    let is_bare_kind = described.free.is_empty() && described.places.is_empty() && !clause.phrase.here;
    let points = clause.phrase.pronoun && is_bare_kind && clause.points;
    let pointed_at = situation.focus.first().filter(|_| points && situation.chosen.is_empty());
    let situation =
        &Situation { area, chosen: pointed_at.map_or(situation.chosen, |last| &last.entities), ..*situation };

    // "Send it to the kitchen" may be about anything, and nobody can do anything about "it's cold outside".
    let sends_anything =
        clause.verb == Some(Verb::Send) && described.is_place_only() && *operation == Operation::Do(Verb::Clean);
    if sends_anything || (clause.complaint && described.is_outdoors()) {
        return Err(Rejection::NotUnderstood);
    }
    if let Some(entities) =
        referred_to(operation, clause, situation)?.or_else(|| thermostat(operation, described, situation))
    {
        return Ok((listings(entities, operation, home), Besides::default()));
    }
    if let Some(errand) = errand(operation, described, situation) {
        return errand.map(|(vacuums, areas)| (vacuums, Besides { areas, left: Vec::new() }));
    }
    let mut entities = listings(named(operation, clause, described, situation)?, operation, home);
    if entities.iter().any(|entity| is_far_fetched(entity, operation, &clause.phrase, situation)) {
        return Err(Rejection::NotUnderstood);
    }
    // "Start the room" is a misheard Roomba, and nobody starts a light without saying that it is one.
    if *operation == Operation::Do(Verb::Start)
        && described.kind.is_none()
        && (entities.iter().any(|own| own.domain() == "light") || described.stems() == ["room"])
    {
        return Err(Rejection::NotUnderstood);
    }
    // "Radio 4" is a station, and no volume.
    if clause.has_bare_number && THINGS.names.stations.within(&described.stems()) {
        return Err(Rejection::NotUnderstood);
    }
    if let Some(state) = clause.in_state {
        entities.retain(|entity| Reading::of(entity, None).passes(&Test::Is(state.into()), home) == Some(true));
    }
    if entities.iter().any(|entity| may_be_alarm_clock(entity, operation, clause, described, situation)) {
        return Err(Rejection::OutOfScope("Say wake me and a time for an alarm clock, or arm for the burglar alarm."));
    }
    let everything = clause.phrase.everything && described.kind.is_none();
    let switches = matches!(operation, Operation::On | Operation::Off | Operation::Do(Verb::Toggle | Verb::Light));
    let is_of_lights = switches && described.kind.or(operation.implied()).is_some_and(|kind| kind.is("lights"));
    let is_of_a_sort = described.is_plural()
        && described
            .kind
            .is_some_and(|kind| matches!(kind.plural(), "lights" | "lamps" | "fans" | "switches" | "plugs"));
    let is_by_name = |entity: &&Entity| described.is_name_of(entity, home);
    let is_sweep = described.free.is_empty() && situation.chosen.len() != 1 && !entities.iter().all(is_by_name);
    let mut left = Vec::new();
    if is_sweep && is_of_lights {
        left = sweep::leave_doubtful(&mut entities, operation, everything, home);
    } else if is_sweep && is_of_a_sort {
        left = sweep::leave_appliances(&mut entities, operation, home);
    }
    if everything && *operation == Operation::Off && clause.delay.is_none() {
        sweep::keep_running(&mut entities);
    }
    Ok((entities, Besides { areas: Vec::new(), left }))
}

/// A player that is listed twice is silenced by both listings, and resumed so too. Anything else it would do twice.
fn listings<'a>(found: Vec<&'a Entity>, operation: &Operation, home: &Home) -> Vec<&'a Entity> {
    let is_for_both = match operation {
        Operation::Off | Operation::Mute(_) | Operation::Do(Verb::Pause | Verb::Stop) => true,
        Operation::Do(Verb::Resume) => found.iter().all(|player| player.state.value == "paused"),
        _ => false,
    };
    if is_for_both { found } else { twins::once(found, home) }
}

/// "Turn on my alarm" is said at bedtime, and arming the house then sets it off.
fn may_be_alarm_clock(
    entity: &Entity,
    operation: &Operation,
    clause: &Frame,
    described: &Description,
    situation: &Situation,
) -> bool {
    let guards = entity.domain() == "alarm_control_panel" || situation.home.opener(entity) == Some(Opener::Alarm);
    let arms =
        matches!(operation, Operation::On | Operation::Do(Verb::Arm | Verb::Start)) && clause.verb != Some(Verb::Arm);
    let says_security = !described.free.is_empty()
        || described.phrase.everywhere
        || THINGS.names.security.within(&described.stems())
        || clause.arming.is_some_and(|mode| mode != "night" || !clause.phrase.own);
    // "Emma's Room" is a bedroom too.
    let is_bedroom = |name: &str| THINGS.places.bedrooms.within(&words::stems(name)) || name.contains(['\'', '’']);
    let is_by_bed =
        situation.area.and_then(|area| situation.home.area(area)).is_some_and(|area| is_bedroom(&area.name));
    // "Set the alarm" is said of clocks everywhere, so only "arm" arms a panel with no question.
    guards
        && arms
        && !says_security
        && (entity.domain() == "alarm_control_panel"
            || clause.phrase.own
            || clause.delay.or(clause.span).is_some()
            || is_by_bed)
}

/// For a clause that names nothing: what was spoken of before, or `None` if the operation implies its own devices.
fn referred_to<'a>(operation: &Operation, clause: &Frame, situation: &Situation<'a>) -> Read<Option<Vec<&'a Entity>>> {
    let (home, pronoun) = (situation.home, clause.phrase.pronoun);
    if !clause.phrase.is_empty() || clause.occupied.is_some() {
        return Ok(None);
    }
    // "Make it warmer" is about the room, whatever was spoken of before.
    let wanted = Wanted::any_of(operation.domains());
    let suits = |entity: &&Entity| {
        wanted.tier(entity).is_some_and(|tier| {
            tier == 0 || !matches!(operation.property(), Some(Property::Temperature | Property::Brightness))
        })
    };
    let reach = if pronoun && !operation.stands_alone() && !clause.has_bare_number { usize::MAX } else { 1 };
    let recent = situation
        .focus
        .iter()
        .take(reach)
        .take_while(|focus| !matches!(focus.gist, Some(Gist::Other | Gist::Timer(_))));
    let mut suiting = recent.map(|focus| {
        focus
            .entities
            .iter()
            .filter_map(|id| home.entity(id))
            .map(|entity| its_heating(entity, home).unwrap_or(entity))
            .filter(suits)
            .collect::<Vec<_>>()
    });
    let refers = !clause.complaint && (pronoun || clause.verb.is_none() || !operation.stands_alone());
    if let Some(entities) = suiting.find(|entities| !entities.is_empty()).filter(|_| refers) {
        return Ok(Some(entities));
    }
    let after_timer = matches!(situation.focus.first(), Some(Focus { gist: Some(Gist::Timer(_)), .. }));
    let dangles = pronoun
        && (*operation == Operation::Do(Verb::Lock)
            || (after_timer && operation.property().is_none() && !is_about_what_plays(operation, clause, situation)));
    let implies = operation.stands_alone() || is_about_what_plays(operation, clause, situation);
    if implies && !dangles { Ok(None) } else { Err(Rejection::NotUnderstood) }
}

/// After "how warm is the study?", "it" is what heats the study.
fn its_heating<'a>(thermometer: &Entity, home: &'a Home) -> Option<&'a Entity> {
    let area = thermometer.area.as_ref().filter(|_| thermometer.domain() == "sensor")?;
    ambient::in_room(area, "temperature", home).filter(|reading| reading.entity == thermometer.id)?;
    let mut units = home.exposed("climate").filter(|unit| unit.area.as_ref() == Some(area));
    units.next().filter(|_| units.next().is_none())
}

/// With nothing spoken of, "turn it down" is about what is playing.
fn is_about_what_plays(operation: &Operation, clause: &Frame, situation: &Situation) -> bool {
    let is_playing = |player: &Entity| player.state.value == "playing";
    clause.phrase.is_empty()
        && matches!(operation, Operation::Adjust(None, ..))
        && situation.home.exposed("media_player").any(is_playing)
}

fn named<'a>(
    operation: &Operation,
    clause: &Frame,
    described: &Description,
    situation: &Situation<'a>,
) -> Read<Vec<&'a Entity>> {
    let phrase = &clause.phrase;
    // A screen is only "on" while the box that feeds it plays.
    let is_for_screen =
        described.kind.is_some_and(|kind| kind.is("TVs")) && !matches!(operation, Operation::Do(_) | Operation::On);
    // "Pause" and "louder" are for a television that is on here, before music that plays elsewhere.
    let is_for_a_show =
        described.free.is_empty() && described.kind_nouns.iter().all(|noun| EN.television.shows.has(&noun.stem));
    let is_watched = |entity: &Entity| {
        let is_here = situation.area.is_some() && nature::room(entity, situation.home) == situation.area;
        let suits = matches!(
            operation,
            Operation::Do(Verb::Pause) | Operation::Mute(true) | Operation::Set(..) | Operation::Adjust(..)
        );
        is_for_a_show
            && suits
            && is_here
            && entity.domain() == "media_player"
            && players::is_screen(entity, situation.home)
    };
    let prefers = |entity: &Entity| {
        operation.prefers(entity) || (entity.state.value == "on" && (is_for_screen || is_watched(entity)))
    };
    let mut wanted = Wanted {
        implied: if is_about_what_plays(operation, clause, situation) {
            kind_named("player")
        } else {
            operation.implied()
        },
        prefer: Some(&prefers as &dyn Fn(&Entity) -> bool).filter(|_| !described.is_plural()),
        roams: roams(operation, described, situation),
        whole_home: *operation == Operation::Do(Verb::Lock) || clause.occupied.is_some() || clause.in_state.is_some(),
        // In "the fan speed", the singular says nothing about how many fans there are.
        every_listing: true,
        several: (*operation == Operation::Do(Verb::Pause)
            && described.free.is_empty()
            && described.kind.is_none_or(|kind| kind.is("media players")))
            || (clause.property == Some(Property::Speed) && described.free.is_empty() && !described.places.is_empty()),
        sweep: match operation {
            Operation::Do(Verb::Lock | Verb::Unlock | Verb::Arm | Verb::Disarm) => Sweep::All,
            Operation::Do(Verb::Close | Verb::Stop) => Sweep::Closing,
            _ => Sweep::Other,
        },
        ..Wanted::any_of(operation.domains())
    };
    if phrase.everything && described.kind.is_none() {
        wanted.domains = match operation {
            Operation::On | Operation::Off | Operation::Do(Verb::Toggle) => &["light fan media_player switch"],
            // That would be every scene, script and robot.
            Operation::Do(Verb::Start) => return Err(Rejection::NotUnderstood),
            _ => &operation.domains()[..operation.domains().len().min(1)],
        };
        (wanted.prefer, wanted.whole_home) = (None, true);
    }
    match resolve_described(described, wanted, situation) {
        // "Return to base" names no device.
        Err(Rejection::NotUnderstood) if *operation == Operation::Do(Verb::Dock) && phrase.nouns.is_empty() => {
            resolve(&Phrase { everything: true, ..Phrase::default() }, wanted, situation)
        }
        Err(rejection) if rejection.is_doubt() && !described.is_place_only() => {
            if let Some(thermostats) = thermostat_with_fan(operation, described, situation) {
                return Ok(thermostats);
            }
            Err(match resolve_described(described, Wanted::any_of(&*DEVICES), situation).as_deref() {
                Ok([entity]) => Rejection::WrongKind { entity: entity.id.clone(), ability: operation.ability() },
                _ => rejection,
            })
        }
        Ok(fans) if is_the_units_fan(&fans, described, situation) => {
            Ok(thermostat_with_fan(operation, described, situation).unwrap_or(fans))
        }
        Ok(found) if described.is_place_only() && !phrase.all => Ok(players::in_earshot(found)),
        found => found,
    }
}

/// "Fan speed high" is for the air conditioner that was just spoken of, or for the one in a room with no fan.
fn is_the_units_fan(found: &[&Entity], described: &Description, situation: &Situation) -> bool {
    let has_fan = |unit: &&Entity| unit.state.list("fan_modes").next().is_some();
    let is_here = |entity: &Entity| situation.area.is_some() && entity.area.as_ref() == situation.area;
    let last =
        situation.focus.iter().take(1).flat_map(|focus| &focus.entities).filter_map(|id| situation.home.entity(id));
    let is_nearer = last.filter(has_fan).any(is_here)
        || !found.iter().any(|fan| is_here(fan)) && situation.home.exposed("climate").filter(has_fan).any(is_here);
    described.free.is_empty() && described.places.is_empty() && !described.is_plural() && is_nearer
}

/// "The AC fan" is no entity of its own.
fn thermostat_with_fan<'a>(
    operation: &Operation,
    described: &Description,
    situation: &Situation<'a>,
) -> Option<Vec<&'a Entity>> {
    let sets_speed = matches!(operation, Operation::Set(..) | Operation::Adjust(..));
    described.kind.filter(|kind| kind.is("fans") && (sets_speed || !described.free.is_empty()))?;
    let mut owner = described.phrase.clone();
    owner.nouns.retain(|noun| noun.stem != "fan");
    let wanted = Wanted { implied: kind_named("thermostat"), ..Wanted::any_of(&["climate"]) };
    let has_fan = |unit: &&Entity| unit.state.list("fan_modes").next().is_some();
    resolve(&owner, wanted, situation).ok().filter(|found| found.iter().all(has_fan))
}

/// "Pause" and "the music" are wherever it plays, and so is the volume if the room's own player is off.
fn roams(operation: &Operation, described: &Description, situation: &Situation) -> bool {
    use Verb::*;
    let is_silent_here =
        |player: &Entity| nature::room(player, situation.home) != situation.area || player.state.value == "off";
    matches!(operation, Operation::Do(Pause | Resume | Next | Previous | Stop | Dock) | Operation::Mute(false))
        || described.kind.map_or_else(
            || situation.home.exposed("media_player").all(is_silent_here),
            |kind| kind.plural() == "media players",
        )
}

/// A garage door is "the door" only to someone who stands by it, and only a tap waters.
fn is_far_fetched(entity: &Entity, operation: &Operation, phrase: &Phrase, situation: &Situation) -> bool {
    let is_far_garage =
        entity.class() == Some("garage") && situation.area.is_some() && entity.area.as_ref() != situation.area;
    let waters = || {
        entity.domain() == "valve"
            || ["sprinkler", "irrigation", "watering", "pump"].iter().any(|word| entity.has_word(word))
    };
    (is_far_garage && matches!(&phrase.nouns[..], [noun] if noun.said == "door"))
        || (*operation == Operation::Do(Verb::Water) && !waters())
}

/// The thermostat that is meant though none is named.
fn thermostat<'a>(
    operation: &Operation,
    described: &Description,
    situation: &Situation<'a>,
) -> Option<Vec<&'a Entity>> {
    // "Set the bedroom to 70" is a temperature where one of that size could be set.
    let (Operation::Set(None, values), true) = (operation, described.is_place_only()) else { return None };
    let [Value::Number(number, None)] = values[..] else { return None };
    let wanted = Wanted { implied: kind_named("thermostat"), ..Wanted::any_of(&["climate"]) };
    let takes = |entity: &&Entity| {
        services::range("temperature", entity).is_some_and(|(min, max, _)| (min..=max).contains(&number))
    };
    resolve_described(described, wanted, situation).ok().filter(|found| found.iter().all(takes))
}

/// In "clean the kitchen", the place is where the vacuum goes, not where it lives.
fn errand<'a>(
    operation: &Operation,
    described: &Description,
    situation: &Situation<'a>,
) -> Option<Read<(Vec<&'a Entity>, Vec<String>)>> {
    let sent = *operation == Operation::Do(Verb::Clean);
    let to_place = described.places.iter().any(|place| sent || place.nouns[0].qualifies);
    let starts =
        sent || (matches!(operation, Operation::On | Operation::Do(Verb::Start)) && !described.phrase.everything);
    let areas = if described.phrase.here { situation.area.into_iter().cloned().collect() } else { described.areas() };
    let starts = starts && (sent || !described.phrase.everything);
    if !starts || !(to_place || described.phrase.here) || areas.is_empty() || (described.is_place_only() && !sent) {
        return None;
    }
    let nouns = described.free.iter().chain(&described.kind_nouns).map(|noun| (*noun).clone()).collect();
    let is_there = |vacuum: &Entity| vacuum.area.as_ref().is_some_and(|area| areas.contains(area));
    let wanted =
        Wanted { implied: kind_named("vacuum"), prefer: Some(&is_there), roams: true, ..Wanted::any_of(&["vacuum"]) };
    let vacuums = resolve(&Phrase { nouns, ..Phrase::default() }, wanted, situation).ok()?;
    let (vacuum, lives_there) = (*vacuums.first()?, is_there(vacuums.first()?));
    Some(match () {
        () if vacuums.len() > 1 => Err(Rejection::Ambiguous { choices: resolve::ids(&vacuums) }),
        () if lives_there && (areas.len() > 1 || !vacuum.supports(feature::CLEAN_AREA)) => Ok((vacuums, Vec::new())),
        () => Ok((vacuums, areas.into_iter().map(String::from).collect())),
    })
}

/// The devices that "except", "leave" and "don't" keep out of this operation.
pub(crate) fn spared(
    phrases: &[&Phrase],
    operation: &Operation,
    kind: Option<&'static Kind>,
    situation: &Situation,
) -> Read<HashSet<EntityId>> {
    let mut spared = HashSet::new();
    for phrase in phrases {
        // Sparing too much is safe, so every device that could be meant is.
        let mut phrase = Phrase { everywhere: !phrase.here, ..(*phrase).clone() };
        phrase.everything = Description::new(&phrase, situation.home).is_place_only();
        let wanted =
            Wanted { implied: kind, several: true, every_listing: true, ..Wanted::any_of(operation.domains()) };
        let situation = &Situation { area: situation.area.filter(|_| phrase.here), ..*situation };
        let ids = match resolve(&phrase, wanted, situation)
            .or_else(|_| resolve(&phrase, Wanted::any_of(&*DEVICES), situation))
        {
            Ok(entities) => resolve::ids(&entities),
            Err(Rejection::Ambiguous { choices }) => choices,
            Err(Rejection::NotExposed { entity }) => vec![entity],
            Err(rejection) => return Err(rejection),
        };
        spared.extend(ids.iter().flat_map(|id| situation.home.devices(id)));
    }
    Ok(spared)
}
