//! Sends one service call, once, and watches each device behind it until its state gives a verdict.

use std::time::Duration;

use futures_util::future::join_all;
use serde_json::Value;
use tokio::time::{Instant, timeout_at};

use super::{Executor, Origin, calendar, lists, play};
use crate::{
    hass::{Client, Fault},
    home::{EntityId, State},
    plan::{Call, CallOutcome, Delivery, Failure, Progress, Verdict},
};

const MAX_ERROR_CHARS: usize = 300;
const CALL_WAIT: Duration = Duration::from_secs(10);
/// A polled device shows its change only when it is asked.
const NUDGE_AFTER: Duration = Duration::from_secs(1);
const CHANGE_WAIT: Duration = Duration::from_secs(4);
/// After an error, the targets that did not raise it have changed already or are about to.
const CHANGE_WAIT_AFTER_ERROR: Duration = Duration::from_millis(800);

pub(super) async fn run(executor: &Executor, call: &Call, origin: &Origin, deadline: Instant) -> CallOutcome {
    let hass = &executor.hass;
    let (mut before, undoable, live) = survey(hass, call);
    executor.commands.note(before.iter().chain(&undoable).map(|(id, _)| id));
    let gone = |state: &State| state.is_unavailable().then_some(Verdict::Failed(Failure::Unavailable));
    let mut verdicts: Vec<_> = before.iter().map(|(_, state)| gone(state)).collect();
    if call.domain() == "scene" && !undoable.is_empty() && undoable.iter().all(|(_, member)| member.is_unavailable()) {
        verdicts.fill(Some(Verdict::Failed(Failure::Unavailable)));
    }
    let (mut call, mut error) = (call.clone(), None);
    let mut is_sent = verdicts.contains(&None) && !live.is_empty();
    if is_sent {
        let sending = Call { entities: live, ..call.clone() };
        match sending.domain() {
            "todo" => match timeout_at(deadline, lists::edit(hass, &sending)).await {
                Ok((done, verdict)) => {
                    is_sent =
                        !matches!(verdict, Verdict::Already | Verdict::Failed(Failure::NotFound | Failure::Several));
                    (before, call) = (survey(hass, &done).0, done);
                    verdicts = vec![Some(verdict); before.len()];
                }
                Err(_) => verdicts.fill(Some(Verdict::Unconfirmed)),
            },
            "calendar" => {
                let added = timeout_at(deadline, calendar::add(hass, &sending)).await;
                verdicts.fill(Some(added.unwrap_or(Verdict::Unconfirmed)));
            }
            _ => (is_sent, error) = act(hass, &sending, &before, &mut verdicts, origin.is_repeat, deadline).await,
        }
    }
    let verdicts = verdicts.into_iter().map(|verdict| verdict.unwrap_or(Verdict::Failed(Failure::Unavailable)));
    let devices: Vec<_> = before.iter().map(|(id, _)| id.clone()).zip(verdicts).collect();
    let unsent = before.iter().filter(|(_, state)| !is_sent || state.is_unavailable()).map(|(id, _)| id.clone());
    let delivery = Delivery { unsent: unsent.collect(), error };
    let called = CallOutcome { call, devices, before: undoable, returned: None, delivery };
    executor.watch_over(&called, origin).await;
    called
}

type States = Vec<(EntityId, State)>;

/// The devices that will be judged, those that undo would restore, and the entities worth sending to.
fn survey(hass: &Client, call: &Call) -> (States, States, Vec<EntityId>) {
    let home = hass.home();
    let missing = State { value: "unavailable".into(), ..State::default() };
    let state = |id: &EntityId| home.entity(id).map_or(&missing, |entity| &entity.state).clone();
    let states = |ids: &[EntityId]| {
        let mut seen = std::collections::HashSet::new();
        let devices = ids.iter().flat_map(|id| home.devices(id)).filter(|id| seen.insert(id.clone()));
        devices.map(|id| (id.clone(), state(&id))).collect::<States>()
    };
    let judged = states(&call.entities);
    let undoable = match call.domain() {
        "scene" => {
            states(&call.entities.iter().filter_map(|id| home.entity(id)).flat_map(|e| e.members()).collect::<Vec<_>>())
        }
        _ => judged.clone(),
    };
    (judged, undoable, call.entities.iter().filter(|id| !state(id).is_unavailable()).cloned().collect())
}

/// Home Assistant's words for why it refused a call.
pub(super) fn refusal(sent: &Result<Value, Fault>) -> Option<String> {
    let Err(Fault::Rejected(why)) = sent else { return None };
    Some(crate::secrets::redact(why).chars().take(MAX_ERROR_CHARS).collect())
}

/// Gives whether anything had to be sent, and the error that came back.
async fn act(
    hass: &Client,
    call: &Call,
    before: &States,
    verdicts: &mut [Option<Verdict>],
    is_repeat: bool,
    deadline: Instant,
) -> (bool, Option<String>) {
    let blind = |state: &State| state.flag("assumed_state");
    let already =
        |state: &State| call.is_absolute() && !blind(state) && call.progress(state, state) == Progress::Reached;
    // Some players treat play and pause as one toggle, and some televisions on and off.
    let toggles = call.domain() == "media_player" && matches!(call.name(), "media_play" | "media_pause" | "turn_off");
    let is_on_its_way = |state: &State| is_repeat && call.progress(state, state) == Progress::Moving;
    let is_right = |(_, state): &(EntityId, State)| already(state) || is_on_its_way(state);
    let needless = (toggles || is_repeat) && before.iter().all(is_right);
    let wait = CALL_WAIT.min(deadline.saturating_duration_since(Instant::now()));
    let sent = match call.name() {
        _ if needless => Ok(Value::Null),
        "search_media" => match start_on_each(hass, call, before, verdicts, wait).await {
            Some(sent) => sent,
            None => return (true, None),
        },
        "transfer_queue" => hass.call(&play::transfer(call), false, wait).await,
        _ if toggles => {
            let mut rest = call.clone();
            rest.entities.retain(|id| !before.iter().any(|device| device.0 == *id && is_right(device)));
            if rest.entities.is_empty() { Ok(Value::Null) } else { hass.call(&rest, false, wait).await }
        }
        _ => hass.call(call, false, wait).await,
    };
    let (otherwise, patience) = match &sent {
        // A script that is still running holds the call open.
        Ok(_) | Err(Fault::NoAnswer) => (Verdict::Unconfirmed, CHANGE_WAIT),
        Err(Fault::NotSent(_)) => (Verdict::Failed(Failure::Offline), Duration::ZERO),
        Err(fault) => {
            // Home Assistant's message may quote the call's text, which is what someone said.
            match call.data.values().any(|value| value.to_string().contains('"')) {
                true => tracing::warn!("{} failed; Home Assistant's log says why", call.service),
                false => tracing::warn!("{} failed: {fault:?}", call.service),
            }
            (Verdict::Failed(Failure::Error), CHANGE_WAIT_AFTER_ERROR)
        }
    };
    let judge = |before: &State, now: &State| match call.progress(before, now) {
        _ if now.is_unavailable() => Some(Verdict::Failed(Failure::Unavailable)),
        Progress::Jammed => Some(Verdict::Failed(Failure::Jammed)),
        // With an error, a state that was right already proves nothing.
        _ if sent.is_err() && (blind(before) || already(before)) => Some(otherwise.clone()),
        Progress::Unobservable if sent.is_err() => Some(otherwise.clone()),
        _ if blind(before) => Some(Verdict::Sent),
        Progress::Unobservable if call.domain() == "media_player" || call.name() == "locate" => Some(Verdict::Sent),
        Progress::Unobservable => Some(Verdict::Started),
        // What was playing before says nothing about what was asked for now.
        Progress::Reached if !call.is_absolute() && before == now => match call.name() {
            "clean_area" => Some(Verdict::Sent),
            "search_media" | "media_seek" if sent.is_ok() => Some(Verdict::Already),
            _ => None,
        },
        Progress::Reached if already(before) => Some(Verdict::Already),
        Progress::Reached => Some(Verdict::Verified),
        Progress::Moving => Some(Verdict::InProgress),
        Progress::Working | Progress::NotYet => None,
    };

    let began = Instant::now();
    let mut nudged = sent.is_err();
    let mut open: Vec<_> = before.iter().map(|(id, _)| id.clone()).collect();
    let _ = timeout_at(deadline, hass.refresh(&open)).await;
    loop {
        let mut working = false;
        open.clear();
        for ((id, before), verdict) in before.iter().zip(verdicts.iter_mut()).filter(|(_, verdict)| verdict.is_none()) {
            if let Some(entity) = hass.home().entity(id) {
                *verdict = judge(before, &entity.state);
                working |= call.progress(before, &entity.state) == Progress::Working;
            }
            open.extend(verdict.is_none().then(|| id.clone()));
        }
        if open.is_empty() || Instant::now() >= deadline || (!working && began.elapsed() >= patience) {
            break;
        }
        if !nudged && began.elapsed() >= NUDGE_AFTER {
            nudged = true;
            let (hass, entities) = (hass.clone(), open.clone());
            let nudge = Call { service: "homeassistant.update_entity".into(), entities, data: Default::default() };
            tokio::spawn(async move { hass.call(&nudge, false, CHANGE_WAIT).await });
        }
        let _ = timeout_at(deadline, hass.watch(&open)).await;
    }
    for ((id, _), verdict) in before.iter().zip(verdicts) {
        let jammed = hass.home().entity(id).is_some_and(|entity| entity.state.value == "jammed");
        verdict.get_or_insert(if jammed { Verdict::Failed(Failure::Jammed) } else { otherwise.clone() });
    }
    (!needless, refusal(&sent))
}

/// Each player looks in its own library, and one that finds nothing has its verdict. `None` if none was sent anything.
async fn start_on_each(
    hass: &Client,
    search: &Call,
    before: &States,
    verdicts: &mut [Option<Verdict>],
    wait: Duration,
) -> Option<Result<Value, Fault>> {
    let started = join_all(search.entities.iter().map(|player| play::start(hass, search, player, wait))).await;
    for (player, failure) in
        search.entities.iter().zip(&started).filter_map(|(id, own)| Some((id, own.as_ref().err()?)))
    {
        let devices = hass.home().devices(player);
        for (_, verdict) in before.iter().zip(verdicts.iter_mut()).filter(|((id, _), _)| devices.contains(id)) {
            verdict.get_or_insert(Verdict::Failed(failure.clone()));
        }
    }
    started.into_iter().flatten().reduce(Result::or)
}
