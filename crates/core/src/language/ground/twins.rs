//! One thing that Home Assistant lists more than once: by two integrations, with its plug, or with what is left of
//! an earlier pairing.

use std::collections::HashMap;

use super::{nature, things::THINGS};
use crate::home::{Entity, Home};

const SHORTEST_MODEL: usize = 6;

/// Whether `entity` is only the leftover or the accessory of `other`, so that their shared name means `other`.
pub(crate) fn gives_way(entity: &Entity, other: &Entity, home: &Home) -> bool {
    let (room, other_room) = (nature::room(entity, home), nature::room(other, home));
    if other.state.is_unavailable() || (room != other_room && room.is_some()) {
        return false;
    }
    let (core, other_core) = (&nature::of(entity, home).core, &nature::of(other, home).core);
    match (entity.domain(), other.domain()) {
        (own, others) if own == others => {
            let name = entity.spoken.iter().take(1).flatten().filter(|word| *word != "old");
            entity.state.is_unavailable() && name.eq(other.spoken.iter().take(1).flatten())
        }
        _ if room != other_room || core.is_empty() => false,
        ("switch", "media_player") => core.iter().all(|word| other_core.contains(word)),
        ("switch", "light" | "fan" | "climate" | "humidifier") | ("light", "fan") => core == other_core,
        _ => false,
    }
}

/// Whether the two are one speaker, or bulbs that nobody could tell apart.
pub(crate) fn are_one(entity: &Entity, other: &Entity, home: &Home) -> bool {
    if entity.domain() != other.domain() || nature::room(entity, home) != nature::room(other, home) {
        return false;
    }
    let has_same_name = entity.spoken.first() == other.spoken.first();
    if entity.domain() != "media_player" {
        return entity.id == other.id || (has_same_name && entity.domain() == "light" && entity.area.is_some());
    }
    let (title, other_title) = (entity.state.text("media_title"), other.state.text("media_title"));
    let own_words = |player| THINGS.names.relistings.remove_from(&nature::of(player, home).core);
    let may_be_alike = entity.class().zip(other.class()).is_none_or(|(own, others)| own == others);
    let is_placed = nature::room(entity, home).is_some();
    // "Lounge TV" is what the "TCL Roku TV" there is called when it is cast to.
    let is_screen = |player: &Entity| {
        (player.class() == Some("tv") || player.has_word("tv")) && !THINGS.names.streamers.in_name_of(player)
    };
    let is_only_the_tv = |player| own_words(player) == ["tv"];
    let make = |player| own_words(player).into_iter().filter(|word| word != "tv").collect::<Vec<_>>();
    has_same_name
        || (is_placed && share_a_model(entity, other))
        || (is_placed && make(entity) == make(other) && !make(entity).is_empty())
        || (is_placed && is_screen(entity) && is_screen(other) && (is_only_the_tv(entity) || is_only_the_tv(other)))
        || (is_placed
            && may_be_alike
            && (own_words(entity) == own_words(other) || title.is_some() && title == other_title))
}

/// One integration may give "65UQ7570" where another gives "UQ7570".
fn share_a_model(entity: &Entity, other: &Entity) -> bool {
    fn models(player: &Entity) -> impl Iterator<Item = &str> {
        let is_mixed = |word: &&str| word.contains(char::is_alphabetic) && word.contains(char::is_numeric);
        player.name.split(|c: char| !c.is_alphanumeric()).filter(|word| word.len() >= SHORTEST_MODEL).filter(is_mixed)
    }
    models(entity).any(|own| models(other).any(|others| own.contains(others) || others.contains(own)))
}

/// Each player once, by the listing that is in use or can do most.
pub(crate) fn once<'a>(entities: Vec<&'a Entity>, home: &Home) -> Vec<&'a Entity> {
    let merit = |player: &Entity| {
        let features = player.state.attributes.get("supported_features").and_then(|bits| bits.as_u64());
        (player.state.is_known(), player.state.value == "playing", features.map(u64::count_ones))
    };
    let (mut kept, mut players) = (Vec::<&Entity>::new(), HashMap::<_, Vec<usize>>::new());
    for entity in entities {
        if entity.domain() == "media_player" {
            let in_room = players.entry(nature::room(entity, home)).or_default();
            if let Some(&at) = in_room.iter().find(|&&at| are_one(kept[at], entity, home)) {
                kept[at] = if merit(entity) > merit(kept[at]) { entity } else { kept[at] };
                continue;
            }
            in_room.push(kept.len());
        }
        kept.push(entity);
    }
    kept
}
