//! Starts what a plan asks to have played. A plan only names it, so this finds it on each player, through Music
//! Assistant's own services where the player is Music Assistant's. Whether it plays is judged like any other call.

use std::time::Duration;

use serde_json::Value;
use tokio::time::timeout;

use super::query;
use crate::{
    hass::{Client, Fault},
    home::{Entity, EntityId},
    language::titles,
    plan::{Call, Failure},
};

/// The classes of a search that Music Assistant has as types of its own.
const MUSIC_ASSISTANT_TYPES: [&str; 5] = ["artist", "album", "playlist", "podcast", "track"];

/// The outer error means that nothing was sent.
pub(super) async fn start(
    hass: &Client,
    search: &Call,
    player: &EntityId,
    wait: Duration,
) -> Result<Result<Value, Fault>, Failure> {
    let search = Call { entities: vec![player.clone()], ..search.clone() };
    let is_music_assistants = hass.home().entity(player).is_some_and(Entity::is_of_music_assistant);
    if let Some(call) = for_music_assistant(&search).filter(|_| is_music_assistants) {
        // It refuses what it cannot find, and a looser search may still find that.
        match hass.call(&call, false, wait).await {
            Err(Fault::Rejected(_)) => {}
            sent => return Ok(sent),
        }
    }
    let play = timeout(wait, find(hass, &search, player)).await.map_err(|_| Failure::Error)??;
    Ok(hass.call(&play, false, wait).await)
}

/// A call of the allow-list that is Music Assistant's, as Home Assistant knows it.
pub(super) fn transfer(call: &Call) -> Call {
    Call { service: "music_assistant.transfer_queue".into(), ..call.clone() }.with("auto_play", true)
}

/// `None` for words that it would take for an address, a file or an item's number, and so not search for.
fn for_music_assistant(search: &Call) -> Option<Call> {
    let query = search.text("search_query").filter(|query| !query.contains([':', '.', '/', '\\']))?;
    let (title, artist) = Some(titles::title_and_artist(query)).filter(|(title, _)| title.parse::<u64>().is_err())?;
    let class = search.data.get("media_filter_classes").and_then(|classes| classes[0].as_str());
    let kind =
        class.filter(|class| MUSIC_ASSISTANT_TYPES.contains(class)).or(titles::is_a_station(query).then_some("radio"));
    let call = Call { service: "music_assistant.play_media".into(), data: Default::default(), ..search.clone() };
    let fields = [("media_id", Some(title.as_str())), ("artist", artist.as_deref()), ("media_type", kind)];
    Some(
        fields
            .into_iter()
            .fold(call, |call, (key, value)| value.into_iter().fold(call, |call, value| call.with(key, value))),
    )
}

/// The call that plays the best match, or else that chooses one of the player's favourites.
async fn find(hass: &Client, search: &Call, player: &EntityId) -> Result<Call, Failure> {
    let query = search.text("search_query").unwrap_or_default();
    let mut loose = search.clone();
    loose.data.remove("media_filter_classes");
    let looser = titles::searches(query).into_iter().map(|query| loose.clone().with("search_query", query));
    for search in [search.clone()].into_iter().filter(|own| *own != loose).chain(looser) {
        let found = query::rows(hass, search, "result").await.map_err(|_| Failure::Error)?;
        let playable = found.iter().filter(|item| item["can_play"] != false);
        if let Some(best) =
            playable.rev().max_by_key(|item| titles::likeness(query, item["title"].as_str().unwrap_or_default()))
        {
            let fields = ["media_content_id", "media_content_type"].into_iter();
            return Ok(fields.fold(Call::on(player, "play_media"), |play, key| play.with(key, best[key].clone())));
        }
    }
    let home = hass.home();
    let favourites = home.entity(player).into_iter().flat_map(|player| player.state.list("source_list"));
    let favourite =
        favourites.max_by_key(|name| titles::likeness(query, name)).filter(|name| titles::likeness(query, name) > 1);
    favourite.map(|name| Call::on(player, "select_source").with("source", name)).ok_or(Failure::NotFound)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn music_assistant_is_given_names_and_never_an_address() {
        let data = |query: &str| {
            let search = Call::on(&"media_player.den".into(), "search_media").with("search_query", query);
            for_music_assistant(&search).map(|call| Value::from(call.data).to_string())
        };
        assert_eq!(data("Hello by Adele").unwrap(), r#"{"artist":"Adele","media_id":"Hello"}"#);
        assert_eq!(data("Radio 4").unwrap(), r#"{"media_id":"Radio 4","media_type":"radio"}"#);
        assert_eq!(["http://example.com/a", "secrets.yaml", "/etc/passwd", "1999"].map(data), [None, None, None, None]);
    }
}
