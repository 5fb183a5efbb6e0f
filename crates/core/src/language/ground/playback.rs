//! The calls that seek within what is playing, and that take it to another room.

use jiff::{Timestamp, ZonedDateTime};

use super::{players, resolve::ids};
use crate::{
    home::{Entity, Home},
    language::{Read, titles},
    plan::{
        Action, Awaited, Call, Link, Rejection, Step,
        services::{self, feature},
    },
};

const START: &str = "play";

/// In seconds.
#[derive(Clone, Copy)]
pub(crate) enum Seek {
    To(f64),
    By(f64),
}

pub(crate) fn seek(player: &Entity, seek: Seek, now: &ZonedDateTime) -> Read<Call> {
    let state = &player.state;
    let goal = match seek {
        // Most players start a track again when they are told to go back.
        Seek::To(0.0) if !player.supports(feature::SEEK) => return Ok(Call::on(&player.id, "media_previous_track")),
        _ if !player.supports(feature::SEEK) => return Err(services::unsupported(player, "rewind or fast forward")),
        Seek::To(seconds) => seconds,
        Seek::By(seconds) => {
            // A player reports its position only now and then.
            let reported = state.text("media_position_updated_at").and_then(|at| at.parse::<Timestamp>().ok());
            let since = reported.filter(|_| state.value == "playing").map(|at| now.timestamp().duration_since(at));
            let position = state
                .number("media_position")
                .ok_or_else(|| services::unsupported(player, "tell how far it has got"))?;
            position + since.map_or(0.0, |since| since.as_secs_f64()) + seconds
        }
    };
    let end = state.number("media_duration").filter(|end| *end > 0.0).unwrap_or(f64::MAX);
    Ok(Call::on(&player.id, "media_seek").with("seek_position", goal.min(end).max(0.0).round()))
}

/// Has `targets` play what `source` plays. Unless it `keeps` playing, it stops once they have started.
pub(crate) fn hand_on(source: &Entity, targets: &[&Entity], keeps: bool, home: &Home) -> Read<Vec<Step>> {
    let targets: Vec<_> = targets.iter().copied().filter(|target| !players::are_one(target, source, home)).collect();
    let first = targets.first().ok_or(Rejection::Because("It is playing there already."))?;
    let platform = |player: &Entity| home.layout.entries.get(&player.id).and_then(|entry| entry.platform.clone());
    let is_alike = |target: &&Entity| {
        target.is_of_music_assistant() == source.is_of_music_assistant() && platform(target) == platform(source)
    };
    let can_group = |player: &&Entity| player.supports(feature::GROUPING);
    if keeps && can_group(&source) && targets.iter().all(|target| is_alike(target) && can_group(target)) {
        let members: Vec<_> = ids(&targets).iter().map(ToString::to_string).collect();
        return Ok(vec![Action::Call(Call::on(&source.id, "join").with("group_members", members)).into()]);
    }
    if !keeps && targets.len() == 1 && source.is_of_music_assistant() && first.is_of_music_assistant() {
        let transfer = Call::on(&first.id, "transfer_queue").with("source_player", source.id.as_str());
        return Ok(vec![Action::Call(transfer).into()]);
    }
    let state = &source.state;
    let title = || state.text("media_title").map(|title| titles::with_artist(title, state.text("media_artist")));
    let query = state.text("media_channel").map(str::to_owned).or_else(title);
    let query = query.ok_or_else(|| services::unsupported(source, "tell me what it is playing"))?;
    let search = Call { entities: ids(&targets), ..Call::on(&first.id, "search_media").with("search_query", query) };
    let start = Step { name: (!keeps).then(|| START.into()), ..Action::Call(search).into() };
    let listings =
        home.exposed("media_player").filter(|own| own.id == source.id || players::are_one(own, source, home));
    let stops = listings.filter(|own| !keeps && own.state.value == "playing").map(|own| players::ending(own, home));
    let after = vec![Link { step: START.into(), result: Awaited::Succeeded }];
    let stops = Call::merge(stops).into_iter().map(|call| Step { after: after.clone(), ..Action::Call(call).into() });
    Ok([start].into_iter().chain(stops).collect())
}
