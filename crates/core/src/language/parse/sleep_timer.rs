//! The sleep timer, which stops what plays in the room and never rings. It is a delayed command, and no timer.

use std::time::Duration;

use super::{command::Command, media_place, timers};
use crate::{
    home::{Entity, words::Word},
    language::{
        Focus, Read, Situation,
        english::EN,
        ground::{players, resolve::ids},
    },
    plan::{Action, Call, Missing, Rejection, Step, TimerAction, services},
};

pub(crate) fn read(text: &str, words: &[Word], asking: bool, situation: &Situation) -> Option<Read<Command>> {
    if !EN.timers.sleep.within(words) || EN.sentence.denials.within(words) || EN.media.play.starts(words) {
        return None;
    }
    let (lengths, rest) = timers::lengths(&timers::with_units(words));
    let rest = EN.timers.sleep.remove_from(&rest);
    let (rest, place) = media_place::split(text, &rest, situation);
    let cancels = EN.timers.cancel.strip(rest).or_else(|| EN.timers.turning.strip(EN.common.off.strip_end(rest)?));
    let verb = cancels.or_else(|| EN.timers.start.strip(rest)).or_else(|| EN.choice.verbs.strip(rest));
    let rest = EN.timers.frame.remove_from(verb.unwrap_or(rest));
    let single = |action| Ok(Command { steps: vec![Action::Timer(action).into()], focus: Some(Focus::other()) });
    if asking {
        return EN.timers.asking.remove_from(&rest).is_empty().then(|| single(TimerAction::ListDelayed));
    }
    // "Set a TV sleep timer"
    let place = if place.is_empty() && media_place::is_one(text, &rest, situation) { &rest[..] } else { place };
    if lengths.len() > 1 || !(rest.is_empty() || rest == place) {
        return None;
    }
    Some(media_place::all_there(place, situation).and_then(|there| match (cancels, lengths.first()) {
        (Some(_), _) => single(TimerAction::CancelDelayed { entities: ids(&there), all: true }),
        (None, None) => Err(Rejection::Missing(Missing::Length)),
        (None, Some((length, _))) => {
            let sounding = players::sounding(there, situation.home);
            let steps = sounding.iter().flat_map(|player| stop_after(*length, player, situation)).collect();
            Ok(Command { steps, focus: Some(Focus { deferred: true, ..Focus::about(ids(&sounding)) }) })
        }
    }))
}

/// What is playing goes on "for so long", so that a second sleep timer replaces the first.
fn stop_after(length: Duration, player: &Entity, situation: &Situation) -> Vec<Step> {
    let goes_on = Call::on(&player.id, "media_play");
    let is_playing = player.state.value == "playing" && services::admit(&goes_on, player).is_ok();
    let start = is_playing.then(|| Step { lasts: Some(length), ..Action::Call(goes_on).into() });
    let end = Step { delay: Some(length), ..Action::Call(players::ending(player, situation.home)).into() };
    start.into_iter().chain([end]).collect()
}
