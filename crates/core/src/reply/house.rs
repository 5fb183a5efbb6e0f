//! Answers about an appliance's program, about how long something has been as it is, and about the sun.

use std::time::Duration;

use jiff::{Timestamp, ZonedDateTime, civil::Date};

use super::{
    answers::{facts, yes_or_no},
    phrase::{self, amount, sentence},
};
use crate::{
    home::{Entity, EntityId, Home},
    plan::{AboutAppliance, Appliance, Cycle, Reading},
};

pub(super) fn appliance(appliance: &Appliance, about: AboutAppliance, home: &Home, now: &ZonedDateTime) -> String {
    let name = phrase::with_article(&appliance.name);
    let cycle = appliance.cycle(home, now.timestamp());
    let (said, is_running) = match &cycle {
        Cycle::Finished => (say!("appliance.finished", name), Some(false)),
        Cycle::AtRest => (say!("appliance.at_rest", name), Some(false)),
        Cycle::Held(state) if state.starts_with("pause") => (say!("appliance.paused", name), None),
        Cycle::Held(state) => (say!("appliance.held", name, state), None),
        Cycle::Running(Some(what)) if what.ends_with("ing") => (say!("fact.is", name, what), Some(true)),
        Cycle::Running(Some(stage)) => (say!("appliance.at_stage", name, stage), Some(true)),
        Cycle::Running(None) => (say!("appliance.running", name), Some(true)),
        Cycle::Drawing(watts, true) => (say!("appliance.draws", name, power = amount(*watts, "W")), Some(true)),
        Cycle::Drawing(watts, false) => (say!("appliance.idles", name, power = amount(*watts, "W")), Some(false)),
        Cycle::Unknown => {
            let first = appliance.entities().take(1).map(|id| Reading { entity: id.clone(), attribute: None });
            let facts = facts(&first.collect::<Vec<_>>(), home);
            let has_only_a_plug = appliance.entities().eq(&appliance.plug);
            return if has_only_a_plug {
                say!("appliance.only_plug", facts)
            } else {
                say!("answer.cannot_tell", facts)
            };
        }
    };
    let left = appliance.time_left(home, now.timestamp()).filter(|left| !left.is_zero());
    let said = match (left, appliance.percent(home)) {
        _ if is_running == Some(false) => said,
        (Some(left), _) => say!("appliance.left", said, left = phrase::duration(left)),
        (None, Some(percent)) => say!("appliance.through", said, percent = amount(percent, "%")),
        (None, None) if about == AboutAppliance::TimeLeft => say!("appliance.no_time", said),
        (None, None) => said,
    };
    match about {
        AboutAppliance::Done => yes_or_no(is_running == Some(false), said),
        AboutAppliance::Running => yes_or_no(is_running == Some(true), said),
        AboutAppliance::TimeLeft | AboutAppliance::State => said,
    }
}

pub(super) fn since(ids: &[EntityId], home: &Home, now: &ZonedDateTime) -> String {
    let one = |entity: &Entity| {
        let facts = facts(&[Reading::of(entity, None)], home);
        let seconds = now.timestamp().duration_since(entity.state.changed).as_secs().max(0).unsigned_abs();
        let grain = if seconds < 86_400 { 60 } else { 3600 };
        let length = phrase::duration(Duration::from_secs(seconds / grain * grain));
        sentence(match seconds {
            ..60 => say!("since.just_now", facts),
            _ => say!("since.long", facts, length, when = moment(entity.state.changed, now)),
        })
    };
    ids.iter().filter_map(|id| home.entity(id)).map(one).collect::<Vec<_>>().join(" ")
}

/// `event` is the attribute of `sun.sun` that says when it next comes.
pub(super) fn sun(event: &str, home: &Home, now: &ZonedDateTime) -> Option<String> {
    let next = home.entity(&"sun.sun".into())?.state.text(event)?.parse().ok()?;
    Some(say!("fact.is", name = super::book::get("sun", event)?, what = moment(next, now)))
}

/// A sensor's state that is a time or a date, as people say it.
pub(super) fn time_in_state(entity: &Entity, home: &Home) -> Option<String> {
    let value = Some(&entity.state.value).filter(|_| matches!(entity.domain(), "sensor" | "input_datetime"))?;
    match value.parse::<Timestamp>() {
        Ok(at) => Some(moment(at, &home.now())),
        Err(_) => value.parse().ok().filter(|_| value.contains('-')).map(|date| day(date, &home.now())),
    }
}

/// "today at 3 PM"
fn moment(at: Timestamp, now: &ZonedDateTime) -> String {
    let at = at.to_zoned_datetime(now.time_zone().clone());
    say!("time.day_at", day = day(at.date(), now), time = phrase::clock(&at))
}

fn day(date: Date, now: &ZonedDateTime) -> String {
    match (date - now.date()).get_days() {
        -1 => say!("since.yesterday"),
        0..7 => phrase::day(date, now),
        _ => say!("since.on", date = date.strftime(&say!("day.date"))),
    }
}
