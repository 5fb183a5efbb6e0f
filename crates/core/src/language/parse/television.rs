//! A television's apps and inputs: "put Netflix on", "switch to the Xbox". What the players list decides.

use std::sync::LazyLock;

use serde::Deserialize;

use super::{command::Command, media_place, template::Templates};
use crate::{
    home::{Entity, words::Word},
    language::{
        Focus, Read, Situation,
        english::{self, EN},
        ground::{players, sources},
    },
    plan::{Action, Rejection, services::feature},
};

static SAID: LazyLock<Said> = LazyLock::new(|| english::table("sources"));

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Said {
    /// These can only be about a source.
    switches: Templates,
    /// These may as well be about a device or music.
    starts: Templates,
}

pub(crate) fn read(text: &str, words: &[Word], situation: &Situation) -> Option<Read<Command>> {
    let home = situation.home;
    let listing: Vec<_> =
        home.exposed("media_player").filter(|player| player.state.list("source_list").next().is_some()).collect();
    if listing.is_empty() || !sources::may_be_named(words, &listing, home) {
        return None;
    }
    let is_listed = |words: &[Word]| listing.iter().any(|player| sources::named(words, player).is_some());
    let is_an_app = |words: &[Word]| EN.television.apps.is(EN.common.articles.strip_all(words));
    let suits = |slot: &str, words: &[Word]| match slot {
        "{source}" => is_listed(words) || is_an_app(words) || (words.len() <= 2 && EN.television.inputs.starts(words)),
        "{named}" => is_listed(words) && words.iter().all(|word| english::kind_named(&word.text).is_none()),
        "{app}" => is_an_app(words) && is_listed(words) && !EN.media.genres.within(words),
        "{input}" => is_listed(words) && EN.television.inputs.starts(words),
        "{show}" => !EN.aside.denials.within(words) && !EN.common.and.within(words),
        _ => media_place::is_one(text, words, situation),
    };
    let (bare, place) = media_place::split(text, words, situation);
    let switched = SAID.switches.fit(&[bare, words], &suits);
    let is_sure = switched.is_some();
    let slots = switched.or_else(|| SAID.starts.fit(&[bare, words], &suits))?;
    let said = slots.any(&["{source}", "{named}", "{app}", "{input}"])?;
    // "Switch to the TV" ends like a place.
    let place = slots.get("{player}").unwrap_or(if place.last() == said.last() { &[] } else { place });

    let names = EN.common.articles.strip_all(said);
    let is_a_device = |word: &Word| {
        home.named_with(&word.stem()).any(|entity| entity.exposed && entity.domain() != "sensor")
            || english::kind_named(&word.text).is_some_and(|kind| !kind.is("consoles"))
            || english::is_known(&word.text)
    };
    let is_on_a_player = !place.is_empty() && english::kind_named(&place[place.len() - 1].text).is_some();
    if !is_sure && !is_on_a_player && !is_an_app(said) && names.iter().all(is_a_device) {
        return None;
    }
    let lists_it = |player: &&Entity| sources::named(said, player).is_some();
    let there = media_place::all_there(place, situation).unwrap_or_default();
    let searches = |player: &&Entity| player.supports(feature::SEARCH_MEDIA) && !players::is_screen(player, home);
    let is_music = EN.media.genres.within(said) && !is_on_a_player && !is_sure;
    let mut found: Vec<_> = there.iter().copied().filter(lists_it).collect();
    // A speaker's favourites are for one that cannot search, and music goes to a speaker before a television.
    if !is_sure && !is_an_app(said) && there.iter().any(searches) {
        found.retain(|player| players::is_screen(player, home) && !is_music);
        found.first()?;
    }
    if found.is_empty() {
        // Another room's television is meant only where this one has none.
        if let Some(own) = there.iter().find(|player| players::is_screen(player, home)).filter(|_| !is_music) {
            let ability = format!("be set to {}", super::sentence::quote(text, names));
            return Some(Err(Rejection::Unsupported { entity: own.id.clone(), ability }));
        }
        let elsewhere = listing.iter().copied().filter(|player| players::is_screen(player, home)).filter(lists_it);
        found = elsewhere.filter(|_| place.is_empty() && !is_music).collect();
    }
    Some(sources::select(said, found, situation)?.map(|calls| Command {
        focus: Some(Focus::about(calls.last().map(|call| call.entities.clone()).unwrap_or_default())),
        steps: calls.into_iter().map(|call| Action::Call(call).into()).collect(),
    }))
}
