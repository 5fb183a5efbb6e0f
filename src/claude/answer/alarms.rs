//! Claude's steps about alarm clocks, reminders and repeating commands. What one lacks is asked of the speaker.

use std::time::Duration;

use jiff::civil::{Date, Time};
use serde_json::Value;

use super::steps::{Read, length, not_allowed, quoted};
use crate::plan::{
    Action, AlarmAction, AlarmChoice, AlarmKind, Call, Draft, Lean, Plan, Purpose, Repeat, Step, TimeOfDay, When,
};

const DAYS: [&str; 7] = ["mon", "tue", "wed", "thu", "fri", "sat", "sun"];

/// `None` for a step that is about something else.
pub(super) fn action(call: &Call, said: &str) -> Option<Read<AlarmAction>> {
    let spoken = |key| call.text(key).filter(|text| !text.is_empty()).map(|text| quoted(text, said)).transpose();
    let set = |purpose| Ok(AlarmAction::Set(Draft { purpose, when: when(call, "")?, lean: Lean::Neither, area: None }));
    let wake = || set(Purpose::Wake { name: spoken("name")?, music: spoken("music")? });
    let remind = || set(Purpose::Remind { words: spoken("text")?, person: spoken("person")? });
    Some(match call.name() {
        "set_alarm" => wake(),
        "set_reminder" => remind(),
        "repeat" => set(Purpose::Run(Plan::default())),
        "list_alarms" => choice(call).map(AlarmAction::List),
        "cancel_alarm" => choice(call).map(AlarmAction::Cancel),
        "skip_alarm" => choice(call).map(AlarmAction::Skip),
        "move_alarm" => choice(call).and_then(|choice| Ok(AlarmAction::Move(choice, when(call, "new_")?))),
        "snooze" => seconds(call, "seconds").map(AlarmAction::Snooze),
        "stop_ringing" => Ok(AlarmAction::Dismiss),
        _ => return None,
    })
}

/// A `bridge.repeat` takes all the other steps for its command.
pub(super) fn gathered(mut steps: Vec<Step>) -> Vec<Step> {
    let repeats = |step: &Step| matches!(&step.action, Action::Alarm(own) if own.command().is_some());
    let Some(at) = steps.iter().position(repeats) else { return steps };
    let mut repeat = steps.remove(at);
    if let Action::Alarm(AlarmAction::Set(draft)) = &mut repeat.action {
        draft.purpose = Purpose::Run(Plan { steps });
    }
    vec![repeat]
}

fn choice(call: &Call) -> Read<AlarmChoice> {
    let kind = match call.text("kind").unwrap_or("alarm") {
        "alarm" => AlarmKind::Clock,
        "reminder" => AlarmKind::Reminder,
        "command" => AlarmKind::Command,
        other => return Err(not_allowed(other)),
    };
    Ok(AlarmChoice {
        words: call.text("name").filter(|name| !name.is_empty()).map(Into::into),
        when: when(call, "")?,
        entities: call.entities.clone(),
        all: call.data.get("all") == Some(&Value::Bool(true)),
        ..AlarmChoice::of(kind)
    })
}

fn when(call: &Call, prefix: &str) -> Read<When> {
    let text = |key: &str| call.text(&format!("{prefix}{key}")).filter(|text| !text.is_empty());
    let time = |text: &str| Time::strptime("%H:%M", text).map_err(|_| not_allowed(text));
    Ok(When {
        time: text("time").map(time).transpose()?.map(|time| TimeOfDay::exact(time.hour(), time.minute())),
        date: text("date").map(|text| text.parse::<Date>().map_err(|_| not_allowed(text))).transpose()?,
        repeat: text("every").map(|text| repeat(&text.to_lowercase()).ok_or(not_allowed(text))).transpose()?,
        delay: seconds(call, &format!("{prefix}seconds"))?,
        ..When::default()
    })
}

fn seconds(call: &Call, key: &str) -> Read<Option<Duration>> {
    call.number(key).map(length).transpose()
}

fn repeat(text: &str) -> Option<Repeat> {
    let words: Vec<_> = text.split([' ', ',']).filter(|word| !word.is_empty()).collect();
    Some(match words[..] {
        [] => return None,
        ["day"] => Repeat::Days(1),
        ["month"] => Repeat::Monthly(0),
        ["year"] => Repeat::Yearly,
        [count, "minutes"] => Repeat::Minutes(count.parse().ok()?),
        [count, "days"] => Repeat::Days(count.parse().ok().filter(|&count| count > 0)?),
        [count, "weeks"] => {
            Repeat::Weeks { days: 0, every: count.parse().ok().filter(|count| (1..100).contains(count))? }
        }
        _ => Repeat::weekly(
            words.iter().try_fold(0, |days, word| Some(days | 1 << DAYS.iter().position(|day| day == word)?))?,
        ),
    })
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::super::{Answer, read};
    use crate::{home::fixture, plan::Policy, reply};

    /// Each step is its `do`, its entities and its data.
    fn planned(steps: serde_json::Value) -> String {
        let step = |step: &serde_json::Value| {
            let data = step[2].as_object().unwrap().iter().map(|(key, value)| json!({"key": key, "value": value}));
            json!({"do": step[0], "entities": step[1], "data": Vec::from_iter(data)})
        };
        let steps = Vec::from_iter(steps.as_array().unwrap().iter().map(step));
        let text = json!({"kind": "plan", "steps": steps, "say": "", "reusable": false}).to_string();
        let (Some(Answer::Plan { plan, .. }), home) = (read(&text, "Remind me to feed the cat."), fixture::home())
        else {
            panic!("no plan")
        };
        match plan.and_then(|plan| plan.check(&home, &Policy::default())) {
            Ok(plan) => reply::purpose(plan.plan(), &home),
            Err(rejection) => reply::rejection(&rejection, &home),
        }
    }

    #[test]
    fn claude_sets_what_the_rules_can_and_no_more() {
        let alarm = json!([["bridge.set_alarm", [], {"time": "06:30", "every": "mon tue wed thu fri"}]]);
        assert_eq!(planned(alarm), "set an alarm at 6:30 AM every weekday");
        let reminder = |text| planned(json!([["bridge.set_reminder", [], {"text": text, "seconds": 600}]]));
        assert_eq!(reminder("feed the cat"), "set the reminder \"feed the cat\" in 10 minutes");
        assert!(reminder("the door is locked").contains("words that you said"));
        let daily = |service, id| {
            planned(json!([[service, [id], {}], ["bridge.repeat", [], {"time": "07:00", "every": "day"}]]))
        };
        assert_eq!(daily("switch.turn_on", "switch.coffee"), "turn on the coffee maker at 7 AM every day");
        assert!(daily("lock.unlock", "lock.front").contains("can't repeat"));
        assert!(planned(json!([["bridge.set_alarm", [], {"time": "25:00"}]])).contains("25 00"));
    }
}
