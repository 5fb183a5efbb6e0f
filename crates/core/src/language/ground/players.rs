//! Which player is meant: the speaker that music is started on, and the player that is in use.
//! Music goes to a speaker before a television, and a speaker that is listed twice is one speaker.

use std::collections::BTreeMap;

pub(crate) use super::twins::are_one;
use super::{
    description::Description,
    kinds::kind_named,
    nature,
    resolve::{Wanted, ids, prefer, resolve},
    things::THINGS,
    twins,
};
use crate::{
    home::{AreaId, Entity, Home},
    language::{Read, Situation, english::EN, parse::description::Phrase},
    phrase,
    plan::{
        Call, Rejection,
        services::{self, feature},
    },
};

const NOTHING_PLAYING: Rejection = Rejection::Fixed(phrase::Phrase::NothingPlaying);

pub(crate) fn is_screen(player: &Entity, home: &Home) -> bool {
    let is_a_tv = || kind_named("tv").is_some_and(|tv| tv.is_name_of(player, home)) || player.has_word("tv");
    match player.class() {
        Some(class) => class == "tv",
        None => is_a_tv() || THINGS.names.streamers.in_name_of(player),
    }
}

fn is_playing(player: &Entity) -> bool {
    player.state.value == "playing"
}

/// The players that the phrase names, by the usual rules.
pub(crate) fn named<'a>(phrase: &Phrase, situation: &Situation<'a>) -> Read<Vec<&'a Entity>> {
    let searches = |player: &Entity| player.supports(feature::SEARCH_MEDIA) && !is_screen(player, situation.home);
    let wanted = Wanted { implied: kind_named("player"), prefer: Some(&searches), ..Wanted::any_of(&["media_player"]) };
    resolve(phrase, wanted, situation)
}

/// The players in the rooms that a phrase means, or `None` if it names a player or there are none.
fn in_rooms<'a>(phrase: &Phrase, situation: &Situation<'a>) -> Option<Vec<&'a Entity>> {
    let (home, described) = (situation.home, Description::new(phrase, situation.home));
    let areas: Vec<AreaId> = match described.places.is_empty() {
        _ if !described.is_place_only() || described.places.iter().any(|place| place.unsure) => return None,
        true => situation.area.into_iter().cloned().collect(),
        false => described.areas(),
    };
    let is_there =
        |player: &&Entity| phrase.everywhere || nature::room(player, home).is_some_and(|own| areas.contains(own));
    Some(home.exposed("media_player").filter(is_there).collect::<Vec<_>>()).filter(|found| !found.is_empty())
}

pub(crate) fn all_there<'a>(phrase: &Phrase, situation: &Situation<'a>) -> Read<Vec<&'a Entity>> {
    in_rooms(phrase, situation).map_or_else(|| named(phrase, situation), Ok)
}

/// One speaker in each room that is meant, or the one that is named.
pub(crate) fn for_music<'a>(phrase: &Phrase, situation: &Situation<'a>) -> Read<Vec<&'a Entity>> {
    let home = situation.home;
    let chosen = situation.chosen.iter().filter_map(|id| home.entity(id)).filter(|own| own.domain() == "media_player");
    let chosen: Vec<_> = chosen.collect();
    if phrase.is_empty() && !chosen.is_empty() {
        return Ok(chosen);
    }
    let Some(there) = in_rooms(phrase, situation) else {
        return Ok(named(phrase, situation)?.into_iter().map(|player| best_listing(player, home)).collect());
    };
    let mut rooms = BTreeMap::<_, Vec<_>>::new();
    there.into_iter().for_each(|player| rooms.entry(nature::room(player, home)).or_default().push(player));
    if rooms.len() > 1 {
        return group(phrase, home).map_or_else(|| one_in_each(rooms.into_values(), home), |group| Ok(vec![group]));
    }
    let mut found = rooms.into_values().next().unwrap_or_default();
    prefer(&mut found, |player| situation.chosen.contains(&player.id));
    keep_fittest(&mut found, home);
    prefer(&mut found, |player| situation.focus.iter().take(1).any(|last| last.entities.contains(&player.id)));
    prefer(&mut found, is_playing);
    let found = twins::once(found, home);
    if found.len() > 1 { Err(Rejection::Ambiguous { choices: ids(&found) }) } else { Ok(found) }
}

fn keep_fittest(players: &mut Vec<&Entity>, home: &Home) {
    prefer(players, |player| !player.state.is_unavailable());
    prefer(players, |player| player.supports(feature::SEARCH_MEDIA));
    prefer(players, |player| !is_screen(player, home));
    prefer(players, Entity::is_of_music_assistant);
}

/// Of a speaker's listings, the one that is best at finding music.
fn best_listing<'a>(player: &'a Entity, home: &'a Home) -> &'a Entity {
    let mut listings: Vec<_> = home.exposed("media_player").filter(|other| are_one(player, other, home)).collect();
    keep_fittest(&mut listings, home);
    prefer(&mut listings, |listing| listing.id == player.id);
    listings.first().copied().unwrap_or(player)
}

/// A group that is named after the floor or the whole house plays in step, which its members alone would not.
fn group<'a>(phrase: &Phrase, home: &'a Home) -> Option<&'a Entity> {
    let said: Vec<_> = phrase.nouns.iter().map(|noun| noun.stem.clone()).collect();
    let is_named_so = |name: &Vec<String>| match phrase.everywhere {
        true => EN.media.everywhere.iter().any(|own| crate::home::words::stems(own) == *name),
        false => THINGS.names.relistings.remove_from(name) == said,
    };
    let can_play = |player: &&Entity| player.supports(feature::SEARCH_MEDIA) && !player.state.is_unavailable();
    home.exposed("media_player").filter(can_play).find(|player| player.spoken.iter().any(is_named_so))
}

fn one_in_each<'a>(rooms: impl Iterator<Item = Vec<&'a Entity>>, home: &Home) -> Read<Vec<&'a Entity>> {
    let speaker = |mut players: Vec<&'a Entity>| {
        let is_a_group = |player: &Entity| player.is_group() || player.state.text("mass_player_type") == Some("group");
        players.retain(|player| !is_screen(player, home) && !is_a_group(player) && !player.state.is_unavailable());
        keep_fittest(&mut players, home);
        prefer(&mut players, is_playing);
        players.first().copied()
    };
    let mut speakers: Vec<_> = rooms.filter_map(speaker).collect();
    prefer(&mut speakers, |player| player.supports(feature::SEARCH_MEDIA));
    if speakers.is_empty() {
        Err(Rejection::NoneThere { kind: "speakers there".into(), area: None })
    } else {
        Ok(speakers)
    }
}

/// Of these, the ones that make a sound, or else the one that music would be started on.
pub(crate) fn sounding<'a>(mut players: Vec<&'a Entity>, home: &Home) -> Vec<&'a Entity> {
    let is_on = |player: &Entity| is_screen(player, home) && matches!(player.state.value.as_str(), "on" | "paused");
    if !prefer(&mut players, |player| is_playing(player) || is_on(player)) {
        keep_fittest(&mut players, home);
    }
    twins::once(players, home)
}

/// Of a room's players, those that can be heard, or else those that are not off. Other devices stay as they are.
pub(super) fn in_earshot(mut found: Vec<&Entity>) -> Vec<&Entity> {
    if found.iter().all(|own| own.domain() == "media_player" && own.area == found[0].area) {
        let mut prefer_states = |states: &[&str]| prefer(&mut found, |own| states.contains(&own.state.value.as_str()));
        let _ = prefer_states(&["playing"]) || prefer_states(&["on", "paused"]) || prefer_states(&["idle"]);
    }
    found
}

/// What ends its playing: a television goes off, and a speaker pauses.
pub(crate) fn ending(player: &Entity, home: &Home) -> Call {
    let names = match is_screen(player, home) {
        true => ["turn_off", "media_pause", "media_stop"],
        false => ["media_pause", "media_stop", "turn_off"],
    };
    let able = names.into_iter().find(|name| services::admit(&Call::on(&player.id, name), player).is_ok());
    Call::on(&player.id, able.unwrap_or(names[0]))
}

/// The player that "shuffle" or "rewind" is for: one of those `named`, or the one in use here, or else anywhere.
pub(crate) fn in_use<'a>(named: Option<Vec<&'a Entity>>, situation: &Situation<'a>) -> Read<&'a Entity> {
    let home = situation.home;
    let is_named = named.is_some();
    let mut found = named.unwrap_or_else(|| home.exposed("media_player").collect());
    let was_spoken_of = |player: &Entity| situation.focus.iter().take(1).any(|last| last.entities.contains(&player.id));
    let is_here = |player: &Entity| situation.area.is_some() && nature::room(player, home) == situation.area;
    let is_in_use = |player: &Entity| {
        matches!(player.state.value.as_str(), "playing" | "paused" | "buffering")
            || (player.state.value == "on" && is_here(player))
    };
    let is_picked =
        prefer(&mut found, |player| situation.chosen.contains(&player.id)) || prefer(&mut found, was_spoken_of);
    // Something that was paused in another room is not in use for anyone here.
    let is_meant = prefer(&mut found, |player| is_in_use(player) && (is_named || is_here(player)))
        || prefer(&mut found, is_playing);
    if !is_meant && !is_picked && !is_named {
        return Err(NOTHING_PLAYING);
    }
    prefer(&mut found, is_playing);
    prefer(&mut found, |player| !is_screen(player, home));
    prefer(&mut found, Entity::is_of_music_assistant);
    only(found, home)
}

/// The player that "who sings this" is about: the nearest that is playing and says what.
pub(crate) fn with_a_title<'a>(situation: &Situation<'a>) -> Read<&'a Entity> {
    let titled = situation.home.exposed("media_player").filter(|player| player.state.text("media_title").is_some());
    let mut titled: Vec<_> =
        titled.filter(|player| matches!(player.state.value.as_str(), "playing" | "paused")).collect();
    let is_here = |player: &Entity| nature::room(player, situation.home) == situation.area;
    titled.retain(|player| is_playing(player) || is_here(player));
    in_use(
        Some(titled).filter(|titled| !titled.is_empty()).map(|mut titled| {
            prefer(&mut titled, is_here);
            titled
        }),
        situation,
    )
}

/// The player whose music is to go to `targets`.
pub(crate) fn source<'a>(
    named: Option<Vec<&'a Entity>>,
    targets: &[&Entity],
    situation: &Situation<'a>,
) -> Read<&'a Entity> {
    let home = situation.home;
    let mut found = named.unwrap_or_else(|| home.exposed("media_player").collect());
    let is_the_target = |player: &Entity| matches!(targets, [target] if are_one(target, player, home));
    let was_spoken_of = |player: &Entity| situation.focus.iter().take(1).any(|last| last.entities.contains(&player.id));
    found.retain(|player| !is_the_target(player) && (is_playing(player) || was_spoken_of(player)));
    prefer(&mut found, |player| situation.chosen.contains(&player.id));
    prefer(&mut found, was_spoken_of);
    prefer(&mut found, |player| !is_screen(player, home));
    prefer(&mut found, |player| nature::room(player, home) == situation.area);
    prefer(&mut found, Entity::is_of_music_assistant);
    only(found, home)
}

fn only<'a>(found: Vec<&'a Entity>, home: &Home) -> Read<&'a Entity> {
    match twins::once(found, home)[..] {
        [] => Err(NOTHING_PLAYING),
        [player] => Ok(player),
        ref several => Err(Rejection::Ambiguous { choices: ids(several) }),
    }
}

/// People who come from a cloud speaker say "volume 4" for 40 percent. Ten stays ten, as full volume would hurt.
pub(crate) fn out_of_ten(number: f64) -> f64 {
    if (1.0..10.0).contains(&number) { number * 10.0 } else { number }
}
