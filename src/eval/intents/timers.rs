//! The intents of timers. Where the label picks one out, a second is running too, so a wrong pick shows.

use serde_json::{Value, json};

use super::{Label, Trial, home::SPEAKER};
use crate::eval::{
    case::RunningTimer,
    contender::{DELAYED_COMMAND, timer_name},
    expect::{SECONDS_LEFT, Says, Want},
};

/// Enough to take the longest labelled amount from.
const USUAL_SECONDS: u32 = 3 * 3600;
const DECOY_SECONDS: u32 = 4 * 3600;
const DECOY_NAME: &str = "laundry";
/// Keeps "3 minutes" from turning into "2 minutes and 59 seconds" before it is said.
const HEAD_START: u32 = 8;

pub(super) fn set_up(label: &Label, trial: &mut Trial) -> Option<()> {
    let slots = &label.test["slots"];
    let amount = seconds(slots, "");
    if label.intent == "StartTimer" {
        return start(label, amount?, trial);
    }
    let Trial { home, timers, expect, .. } = trial;
    let paused = label.intent == "UnpauseTimer";
    let given = Some(label.listed("timers")).filter(|given| !given.is_empty()).unwrap_or(std::slice::from_ref(slots));
    for timer in given {
        let left = timer["total_seconds_left"].as_u64().and_then(|left| u32::try_from(left).ok());
        timers.push(RunningTimer {
            name: timer["name"].as_str().map(Into::into),
            device: timer["area"].as_str().map_or(SPEAKER.into(), |room| home.satellite_in(room)),
            seconds: seconds(timer, "start_").unwrap_or(USUAL_SECONDS),
            seconds_left: left.unwrap_or(USUAL_SECONDS).checked_add(HEAD_START)?,
            paused,
        });
    }
    for timer in timers.iter() {
        let (id, left) = (timer_name(timer.seconds.into()), timer.seconds_left);
        match label.intent {
            "CancelTimer" | "CancelAllTimers" => {
                ["state", "name", SECONDS_LEFT].iter().for_each(|field| expect.want(&id, field, Want::Is(Value::Null)));
            }
            "PauseTimer" => expect.want(&id, "state", Want::Is("paused".into())),
            "UnpauseTimer" => expect.want(&id, "state", Want::Is("running".into())),
            "IncreaseTimer" => expect.want(&id, SECONDS_LEFT, Want::Is(left.checked_add(amount?)?.into())),
            "DecreaseTimer" => expect.want(&id, SECONDS_LEFT, Want::Is(left.checked_sub(amount?)?.into())),
            "TimerStatus" => expect.reply.extend([
                Says::OneOf(vec![label.response().split(" left").next()?.into()]),
                Says::Not(DECOY_NAME.into()),
            ]),
            _ => return None,
        }
    }
    if label.text("name").or(label.text("area")).is_some() || seconds(slots, "start_").is_some() {
        let (name, device) = (Some(DECOY_NAME.into()), SPEAKER.into());
        timers.push(RunningTimer { name, device, seconds: DECOY_SECONDS, seconds_left: DECOY_SECONDS, paused });
    }
    Some(())
}

fn start(label: &Label, amount: u32, Trial { home, expect, .. }: &mut Trial) -> Option<()> {
    let (id, state) = match label.text("conversation_command") {
        Some(command) => {
            let here = home.here.clone();
            home.add("light", &format!("{here} Light"), Some(&here), &"on".into(), &json!({}));
            (DELAYED_COMMAND.into(), command)
        }
        None => (timer_name(amount.into()), "running"),
    };
    expect.want(&id, "state", Want::Is(state.into()));
    expect.want(&id, "name", Want::Is(label.text("name").into()));
    expect.want(&id, SECONDS_LEFT, Want::Is(amount.into()));
    Some(())
}

/// The sum of the hours, minutes and seconds under this prefix, if there are any.
fn seconds(fields: &Value, prefix: &str) -> Option<u32> {
    let part = |(unit, size): (&str, u64)| fields[format!("{prefix}{unit}")].as_u64()?.checked_mul(size);
    let parts = [("hours", 3600), ("minutes", 60), ("seconds", 1)].into_iter().filter_map(part);
    parts.reduce(u64::saturating_add)?.try_into().ok()
}
