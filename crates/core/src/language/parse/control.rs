//! Words about the conversation itself: yes, no, stop and undo. Only a plain yes may ever count as one.

use super::{command, follow_up::Gist};
use crate::{
    home::{Entity, EntityId, words::Word},
    language::{Control, Situation, english::EN},
    plan::{Action, Call, Plan, TimerAction, services::feature},
};

pub(crate) fn about_last_timer(words: &[Word], situation: &Situation) -> Option<TimerAction> {
    let Some(Gist::Timer(choice)) = situation.focus.first()?.gist.clone() else { return None };
    let actions: [(_, fn(_) -> _); 3] = [
        (&EN.timers.cancel_last, TimerAction::Cancel),
        (&EN.timers.pause_last, TimerAction::Pause),
        (&EN.timers.resume_last, TimerAction::Resume),
    ];
    actions.into_iter().find(|(phrases, _)| phrases.is(words)).map(|(_, action)| action(choice))
}

/// What a bare "stop" stops: what was just set moving, or else what is playing in the room.
fn stop(situation: &Situation) -> Option<Plan> {
    let moves = |id: &EntityId| matches!(id.domain(), "vacuum" | "lawn_mower" | "valve" | "cover");
    if situation
        .focus
        .first()
        .is_some_and(|focus| matches!(focus.gist, Some(Gist::Command(_))) && focus.entities.iter().all(moves))
    {
        return command::read(&EN.control.stop_it.words(), situation).ok().map(|command| Plan { steps: command.steps });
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
    let plain = EN.politeness.thanks.remove_from(all);
    let cancels_last = EN.common.cancel.is(words) && situation.focus.first().is_some_and(|focus| focus.deferred);
    // Just after a change, "scrap that" is more than a no.
    let has_changed = situation
        .focus
        .first()
        .is_some_and(|last| last.question.is_none() && !(last.restoring.is_empty() && last.edits.is_empty()));
    if cancels_last
        || (has_changed && EN.control.takes_it_back.is(EN.control.before_undo.strip_all(words)))
        || super::ellipsis::wants_it_back(words, situation)
        || EN.control.undo.is(EN.control.before_undo.strip_all(words))
    {
        Some(Control::Undo)
    } else if EN.control.stop.spans(words) {
        Some(Control::Stop(stop(situation)))
    } else if EN.control.no.spans(words) {
        Some(Control::No)
    } else {
        // "Yes, unlock it" is a yes, and "yes, unlock the shed" is a new command.
        let rest = EN.control.yes.strip_all(&plain);
        let agreed = EN.control.agreed_actions.is(rest) && EN.control.plain_yes.strip(&plain).is_some();
        (EN.control.yes.spans(&plain) || EN.control.yes.spans(words) || agreed).then_some(Control::Yes)
    }
}
