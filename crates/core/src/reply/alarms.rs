//! Alarm clocks, reminders and repeating commands, in words. A reminder's own words are only ever quoted.

use jiff::{
    ToSpan,
    civil::Date,
    {ZonedDateTime, civil::Time},
};

use super::{
    Wording,
    alarm_times::clock,
    phrase::{self, duration, list, sentence, summary},
    purpose, schedule,
};
use crate::{
    home::{AreaId, Home},
    phrase::Phrase,
    plan::{
        Alarm, AlarmAction, AlarmChoice, AlarmKind, AlarmOutcome, AlarmResult, Deed, Draft, Lack, Phase, Plan, Purpose,
        Step, TimerOutcome, When,
    },
};

const MOST: usize = 5;

/// What a reply is said against.
pub(super) struct Teller<'a> {
    home: &'a Home,
    pub(super) now: &'a ZonedDateTime,
    here: Option<&'a AreaId>,
}

pub(super) fn report(outcome: &AlarmOutcome, home: &Home, now: &ZonedDateTime) -> String {
    let teller = Teller { home, now, here: outcome.here.as_ref() };
    let titles = |alarms: &[Alarm]| alarms.iter().map(|alarm| teller.title(alarm)).collect::<Vec<_>>();
    match &outcome.result {
        AlarmResult::Changed { deed, before, after } => teller.changed(*deed, before, after),
        AlarmResult::Listed(choice, alarms, delayed) => {
            let delayed =
                (!delayed.is_empty()).then(|| schedule::report(&TimerOutcome::Delayed(delayed.clone()), home, now));
            delayed.into_iter().chain([teller.listed(choice, alarms)]).map(sentence).collect::<Vec<_>>().join(" ")
        }
        AlarmResult::TimersStopped(timers) => {
            say!("alarm.stopped", alarms = summary(timers.iter().map(schedule::title).collect(), MOST))
        }
        AlarmResult::NoSuch(choice) => teller.listed(choice, &[]),
        AlarmResult::NothingRings => say!("alarm.nothing_rings"),
        AlarmResult::Asks(action, lack) => teller.question(action, *lack),
        AlarmResult::Which(_, alarms) if alarms.len() == 1 => say!("alarm.that_one", alarm = titles(alarms).concat()),
        AlarmResult::Which(_, alarms) if alarms.len() > MOST => say!("alarm.which_of_many", count = alarms.len()),
        AlarmResult::Which(_, alarms) => say!("which.one", choices = list(titles(alarms), "or")),
        AlarmResult::Full(kind) => say!("alarm.full", count = kind.most(), kind = plural(*kind)),
    }
}

/// To follow "I would".
pub(super) fn deed(action: &AlarmAction, home: &Home) -> String {
    let now = home.now();
    let teller = Teller { home, now: &now, here: None };
    let chosen = |choice: &AlarmChoice| match choice.all {
        true => say!("alarm.every", kind = plural(choice.kind)),
        false => say!("name.the", name = singular(choice.kind)),
    };
    match action {
        AlarmAction::Set(Draft { purpose: own, when, .. }) => {
            let what = match own {
                Purpose::Wake { .. } => say!("alarm.set_clock"),
                Purpose::Remind { words, .. } => say!("alarm.set_reminder", words = quoted(words.as_deref())),
                Purpose::Run(plan) => command(plan, home),
            };
            [what, teller.as_said(when)].join(" ").trim_end().into()
        }
        AlarmAction::List(choice) => say!("alarm.list", kind = plural(choice.kind)),
        AlarmAction::Cancel(choice) => say!("alarm.cancel", alarm = chosen(choice)),
        AlarmAction::Skip(choice) => say!("alarm.skip", alarm = chosen(choice)),
        AlarmAction::Move(choice, _) | AlarmAction::Shift(choice, _) => say!("alarm.move", alarm = chosen(choice)),
        AlarmAction::Resume(choice) => say!("alarm.resume", alarm = chosen(choice)),
        AlarmAction::Dismiss => say!("alarm.dismiss"),
        AlarmAction::Snooze(_) | AlarmAction::MoreTime(_) => say!("alarm.snooze"),
        AlarmAction::Restore(..) => say!("alarm.restore"),
    }
}

impl Wording {
    /// What is said as it rings, or to whoever speaks after it was missed. Empty if there are no words for it.
    pub fn alarm(&self, alarm: &Alarm, now: &ZonedDateTime) -> String {
        let label = alarm.purpose.label();
        let missed = alarm.ring.as_ref().filter(|ring| ring.phase == Phase::Missed);
        match (self, &alarm.purpose, missed) {
            (Self::Missing | Self::Translated(_), ..) => label.unwrap_or_default().into(),
            (_, own, Some(_)) if own.kind() == AlarmKind::Clock || label.is_none() => {
                say!(
                    "alarm.missed",
                    kind = singular(own.kind()),
                    label = label.map(|name| format!("{name} ")).unwrap_or_default()
                )
            }
            (_, Purpose::Remind { words: Some(words), person }, _) => {
                let whose = person.as_ref().map(|person| say!("alarm.for_person", person)).unwrap_or_default();
                sentence(if missed.is_some() {
                    say!("alarm.missed_reminder", whose, words)
                } else {
                    say!("alarm.reminder_rings", whose, words)
                })
            }
            _ => sentence(
                [Some(say!("alarm.rings", time = phrase::clock(now))), label.map(|name| sentence(name.into()))]
                    .into_iter()
                    .flatten()
                    .collect::<Vec<_>>()
                    .join(" "),
            ),
        }
    }
}

/// For a language that has no phrases for alarms: each one's next time in digits, and its own words.
pub(super) fn in_digits(outcome: &AlarmOutcome, home: &Home, plain: impl Fn(Phrase) -> String) -> String {
    let zone = &home.locale.time_zone;
    let each = |alarms: &[Alarm]| {
        let one = |alarm: &Alarm| {
            let at = zone.to_datetime(alarm.due(zone)?).strftime("%H:%M").to_string();
            Some([Some(at.as_str()), alarm.purpose.label()].into_iter().flatten().collect::<Vec<_>>().join(" "))
        };
        alarms.iter().take(MOST).filter_map(one).collect::<Vec<_>>().join(", ")
    };
    match &outcome.result {
        AlarmResult::Changed { deed: Deed::Cancelled, .. } => plain(Phrase::Cancelled),
        AlarmResult::Changed { deed: Deed::Stopped, .. } | AlarmResult::TimersStopped(_) => plain(Phrase::Okay),
        AlarmResult::Changed { after, .. } => format!("{} {}", plain(Phrase::Okay), each(after)),
        AlarmResult::Listed(_, alarms, _) if !alarms.is_empty() => each(alarms),
        AlarmResult::Listed(..) | AlarmResult::NoSuch(_) | AlarmResult::NothingRings => plain(Phrase::NoTimer),
        AlarmResult::Which(_, alarms) => format!("{} {}", plain(Phrase::Which), each(alarms)),
        AlarmResult::Asks(..) | AlarmResult::Full(_) => plain(Phrase::Refused),
    }
}

impl Teller<'_> {
    fn changed(&self, deed: Deed, before: &[Alarm], after: &[Alarm]) -> String {
        let titles = |alarms: &[Alarm]| summary(alarms.iter().map(|alarm| self.title(alarm)).collect(), MOST - 2);
        let names = |alarms: &[Alarm]| match alarms {
            [first, _, ..] => say!("alarm.counted", count = alarms.len(), kind = plural(first.kind())),
            _ => alarms.iter().map(|alarm| self.name(alarm)).collect(),
        };
        match (deed, after) {
            (Deed::SetForToday, [alarm, ..]) => say!("alarm.for_today", set = self.set(alarm)),
            (Deed::Set, [alarm, ..]) => self.set(alarm),
            (Deed::Moved, [first, ..]) => {
                // One that has a stand-in for a day goes on as it was.
                let moved =
                    after.iter().filter(|own| own.touched == first.touched || first.repeat().is_some()).take(MOST);
                let times = list(moved.map(|alarm| self.times(alarm, true)).collect(), "and");
                match before.len() {
                    1 => say!("alarm.moved", alarm = self.name(first), times),
                    _ => say!("alarm.moved_several", alarms = names(before), times),
                }
            }
            (Deed::Snoozed, [alarm, ..]) => {
                let wait = alarm.ring.as_ref().map(|ring| self.wait(ring.due())).unwrap_or_default();
                say!("alarm.snoozed", alarms = names(after), length = wait)
            }
            (Deed::Skipped(days), _) => self.skipped(names(before), days, before, after),
            (Deed::Stopped, _) => say!("alarm.stopped", alarms = names(before)),
            (Deed::Restored, _) => say!("alarm.restored", alarms = titles(after)),
            _ => say!("alarm.cancelled", alarms = titles(before)),
        }
    }

    /// `named` are the first day and the last that were asked for.
    fn skipped(&self, alarms: String, named: Option<(Date, Date)>, before: &[Alarm], after: &[Alarm]) -> String {
        let times = |alarms: &[Alarm]| Vec::from_iter(alarms.iter().filter_map(|own| own.recurrence.clone()));
        let (before, after) = (times(before), times(after));
        let [was, next] = [&before, &after].map(|times| times.iter().map(|own| own.next()).min());
        let is_lost = |&day: &Date| {
            let [was, is] = [&before, &after].map(|times| times.iter().filter(|own| own.falls_on(day)).count());
            was > is
        };
        let between = |(first, last): (Date, Date)| first.series(1.day()).take_while(move |&day| day <= last);
        let lost: Vec<_> = named.into_iter().flat_map(between).filter(is_lost).collect();
        let first = was.map(|was| self.day(was.date())).unwrap_or_default();
        match (next.filter(|&next| Some(next) != was), &lost[..]) {
            (Some(next), _) => {
                say!("alarm.skipped", alarms, day = first, next = self.day(next.date()), time = clock(next.time()))
            }
            (None, []) => say!("alarm.skipped_later", alarms, day = first),
            (None, [first, _, .., last]) => {
                let [first, last] = [first, last].map(|day| day.strftime(&say!("time.day_and_date")).to_string());
                say!("alarm.skipped_days", alarms, first, last)
            }
            (None, days) => {
                say!("alarm.skipped_later", alarms, day = list(days.iter().map(|&day| self.day(day)).collect(), "and"))
            }
        }
    }

    fn set(&self, alarm: &Alarm) -> String {
        let place = self.place(alarm);
        match &alarm.purpose {
            Purpose::Wake { name, music } => {
                let music = music.as_ref().map(|music| say!("alarm.with_music", music)).unwrap_or_default();
                let (name, times) = (name.as_ref().filter(|name| is_short(name)), self.times(alarm, false));
                let called = alarm
                    .purpose
                    .label()
                    .filter(|_| name.is_none())
                    .map(|name| format!(": {name}"))
                    .unwrap_or_default();
                say!("alarm.set", name = name.map(|name| format!("{name} ")).unwrap_or_default(), times, place, music)
                    + &called
            }
            Purpose::Remind { words, person } => {
                let (person, words) =
                    (person.clone().unwrap_or(say!("alarm.you")), words.as_deref().unwrap_or_default());
                say!("alarm.reminder_set", person, times = self.times(alarm, true), words)
            }
            Purpose::Run(plan) => {
                say!("step.scheduled", deed = command(plan, self.home), when = self.times(alarm, true))
            }
        }
    }

    fn listed(&self, choice: &AlarmChoice, alarms: &[Alarm]) -> String {
        let kind = if alarms.len() == 1 { singular(choice.kind) } else { plural(choice.kind) };
        let item = |alarm: &Alarm| match &alarm.purpose {
            Purpose::Run(plan) => format!("{} {}", command(plan, self.home), self.times(alarm, true)),
            own => [own.label().map(Into::into), Some(self.times(alarm, true) + &self.place(alarm))]
                .into_iter()
                .flatten()
                .collect::<Vec<String>>()
                .join(" "),
        };
        let day = choice
            .when
            .date
            .filter(|_| choice.when.last.is_none() && choice.when.time.is_none() && choice.words.is_none());
        match (alarms, choice.kind) {
            ([], _) if day.is_some() => {
                say!("alarm.none_then", kind, day = day.map(|day| self.day(day)).unwrap_or_default())
            }
            ([], _) if choice.is_specific() => say!("alarm.no_such", kind = singular(choice.kind)),
            ([], _) => say!("alarm.none", kind),
            (_, AlarmKind::Command) => say!("timer.scheduled", jobs = summary(alarms.iter().map(item).collect(), MOST)),
            ([alarm], AlarmKind::Clock) => {
                say!("alarm.is_set", alarm = self.name(alarm), times = self.times(alarm, false))
            }
            _ => say!(
                "alarm.listed",
                count = alarms.len(),
                kind,
                items = summary(alarms.iter().map(item).collect(), MOST)
            ),
        }
    }

    fn question(&self, action: &AlarmAction, lack: Lack) -> String {
        let (own, when) = match action {
            AlarmAction::Set(Draft { purpose, when, .. }) => (Some(purpose), when.clone()),
            AlarmAction::Move(_, when) => (None, when.clone()),
            _ => (None, When::default()),
        };
        let spaced = |text: String| if text.is_empty() { text } else { format!(" {text}") };
        let days = spaced(self.as_said(&When { time: None, ..when.clone() }));
        let hour = |later: i8| {
            when.time
                .and_then(|time| Time::new(time.hour % 12 + later, time.minute, 0, 0).ok())
                .map(clock)
                .unwrap_or_default()
        };
        let question = match (lack, own) {
            (Lack::Future, _) => say!("alarm.is_past"),
            (Lack::Nearer, _) => say!("alarm.is_far"),
            (Lack::Words, _) => say!("alarm.ask_words", when = spaced(self.as_said(&when))),
            (Lack::HalfOfDay, Some(Purpose::Run(plan))) => {
                say!("alarm.ask_half_to", deed = command(plan, self.home), am = hour(0), pm = hour(12), days)
            }
            (Lack::HalfOfDay, _) => say!("alarm.ask_half", am = hour(0), pm = hour(12)),
            (Lack::Time, Some(Purpose::Wake { .. })) => say!("alarm.ask_clock", days),
            (Lack::Time, Some(Purpose::Remind { person, words })) => {
                let person = person.clone().unwrap_or(say!("alarm.you"));
                let words = quoted(words.as_deref());
                if days.is_empty() {
                    say!("alarm.ask_when", person, words)
                } else {
                    say!("alarm.ask_time", person, days, words)
                }
            }
            (Lack::Time, Some(Purpose::Run(plan))) => say!("alarm.ask_command", deed = command(plan, self.home), days),
            (Lack::Time, None) => say!("alarm.ask_new_time"),
        };
        if when.is_an_event { say!("alarm.only_by_the_clock", question) } else { question }
    }

    /// "the gym alarm in Emma's Room"
    fn name(&self, alarm: &Alarm) -> String {
        match &alarm.purpose {
            Purpose::Wake { name, .. } => {
                let name =
                    name.as_ref().filter(|name| is_short(name)).map(|name| format!("{name} ")).unwrap_or_default();
                say!("alarm.clock", name, place = self.place(alarm))
            }
            Purpose::Remind { words, .. } => say!("alarm.reminder", words = quoted(words.as_deref())),
            Purpose::Run(plan) => say!("alarm.command", deed = command(plan, self.home)),
        }
    }

    fn title(&self, alarm: &Alarm) -> String {
        format!("{} {}", self.name(alarm), self.times(alarm, true))
    }

    fn place(&self, alarm: &Alarm) -> String {
        let area = alarm.area().filter(|&area| Some(area) != self.here && alarm.kind() == AlarmKind::Clock);
        let area = area.filter(|area| self.home.area(area).is_some());
        area.map(|area| say!("alarm.in_room", room = phrase::area(area, self.home))).unwrap_or_default()
    }
}

/// What a repeating command does. The end of a span is said as its length.
pub fn command(plan: &Plan, home: &Home) -> String {
    let Some(length) = plan.steps.iter().find_map(|step| step.lasts) else { return purpose(plan, home) };
    let starts: Vec<Step> = plan.steps.iter().filter(|step| step.delay.is_none()).cloned().collect();
    format!("{} {}", purpose(&Plan { steps: starts }, home), say!("guess.span", length = duration(length)))
}

/// A name that can stand before "alarm".
fn is_short(name: &str) -> bool {
    name.split(' ').count() <= 2
}

fn quoted(words: Option<&str>) -> String {
    words.map(|words| format!(" \"{words}\"")).unwrap_or_default()
}

fn singular(kind: AlarmKind) -> String {
    match kind {
        AlarmKind::Clock => say!("alarm.noun"),
        AlarmKind::Reminder => say!("alarm.reminder_noun"),
        AlarmKind::Command => say!("alarm.command_noun"),
    }
}

fn plural(kind: AlarmKind) -> String {
    singular(kind) + "s"
}
