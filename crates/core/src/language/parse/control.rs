//! Words about the conversation itself: yes, no, stop and undo. Only a plain yes may ever count as one.

use super::{follow_up::Gist, sentence::ANNOUNCE};
use crate::language::{
    Control, Situation,
    english::{NO, Phrases, STOP, UNDO, YES},
    ground::command,
};
use crate::{
    home::{Entity, EntityId, words, words::Word},
    plan::{Action, Call, Plan, TimerAction, services::feature},
};

const CHANGES_OF_MIND: Phrases = Phrases(
    "never mind, nevermind, forget it, forget that, cancel that, scratch that, no dont, actually dont, wait no, actually no",
);

pub(crate) fn about_last_timer(words: &[Word], situation: &Situation) -> Option<TimerAction> {
    let Some(Gist::Timer(choice)) = situation.focus.first()?.gist.clone() else { return None };
    let actions: [(_, fn(_) -> _); 3] = [
        ("stop it, cancel it, cancel, cancel that", TimerAction::Cancel),
        ("pause it", TimerAction::Pause),
        ("resume it, unpause it", TimerAction::Resume),
    ];
    actions.into_iter().find(|(phrases, _)| Phrases(phrases).is(words)).map(|(_, action)| action(choice))
}

/// What a bare "stop" stops: what was just set moving, or else what is playing in the room.
fn stop(situation: &Situation) -> Option<Plan> {
    let moves = |id: &EntityId| matches!(id.domain(), "vacuum" | "lawn_mower" | "valve" | "cover");
    if situation
        .focus
        .first()
        .is_some_and(|focus| matches!(focus.gist, Some(Gist::Command(_))) && focus.entities.iter().all(moves))
    {
        return command::read(&words::split("stop it"), situation).ok().map(|command| Plan { steps: command.steps });
    }
    let is_here = |player: &&Entity| situation.area.is_none() || player.area.as_ref() == situation.area;
    let playing = situation
        .home
        .exposed("media_player")
        .filter(|player| player.state.value == "playing" && player.supports(feature::PAUSE));
    let pauses = Call::merge(playing.filter(is_here).map(|player| Call::on(&player.id, "media_pause")));
    (!pauses.is_empty()).then(|| Plan::of(pauses.into_iter().map(Action::Call)))
}

/// `words` are `all` without their politeness.
pub(crate) fn read(all: &[Word], words: &[Word], situation: &Situation) -> Option<Control> {
    let plain = Phrases("please, thanks, thank you").remove_from(all);
    let cancels_last = Phrases("cancel").is(words) && situation.focus.first().is_some_and(|focus| focus.deferred);
    if cancels_last || UNDO.is(Phrases("no, wait, oops").strip_all(words)) {
        Some(Control::Undo)
    } else if STOP.spans(words) {
        Some(Control::Stop(stop(situation)))
    } else if NO.spans(words) || (CHANGES_OF_MIND.strip_end(words).is_some() && ANNOUNCE.strip(words).is_none()) {
        Some(Control::No)
    } else {
        // "Yes, unlock it" is a yes, and "yes, unlock the shed" is a new command.
        let rest = YES.strip_all(&plain);
        let agreed = Phrases("unlock it, open it, disarm it, start it, run it, unlock, open, disarm").is(rest)
            && Phrases("yes, yeah, yep, sure").strip(&plain).is_some();
        (YES.spans(&plain) || YES.spans(words) || agreed).then_some(Control::Yes)
    }
}
