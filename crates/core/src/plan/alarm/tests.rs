//! Conversations about alarms, and a made-up clock. The sentences are model-written.

use std::{collections::BTreeMap, sync::LazyLock};

use jiff::{
    ToSpan, ZonedDateTime,
    civil::{Date, date},
};

use super::*;
use crate::{
    clock::Now,
    decide::choose,
    home::{Area, fixture},
    language::{self, Focus, Meaning, RingAnswer, Situation},
    plan::{Outcome, StepOutcome},
    reply::{self, Wording},
};

static HOME: LazyLock<Home> = LazyLock::new(|| {
    let home = fixture::home();
    let mut layout = home.layout.clone();
    layout.areas.insert("ada".into(), Area { name: "Ada's Room".into(), ..Area::default() });
    Home::new(
        layout,
        home.entities().iter().map(|it| (it.id.clone(), it.state.clone())).collect(),
        home.locale.clone(),
        &[],
    )
});

/// The assistant's part in a conversation, and the schedule's.
struct Talk {
    book: AlarmBook,
    now: ZonedDateTime,
    uptime: Duration,
    area: Option<AreaId>,
    focus: Vec<Focus>,
    question: Option<AlarmResult>,
    undo: Option<Plan>,
}

impl Talk {
    /// In the bedroom, on a Wednesday at ten past six in the evening.
    fn new() -> Self {
        Self::at("2026-03-04T18:10:00+00:00[UTC]".parse().unwrap())
    }

    fn at(now: ZonedDateTime) -> Self {
        let (book, uptime, focus, question, undo) = Default::default();
        Self { book, now, uptime, area: Some("bedroom".into()), focus, question, undo }
    }

    fn clock(&self) -> Now {
        Now { wall: self.now.timestamp(), uptime: self.uptime, boot: Some("boot") }
    }

    fn look(&mut self) -> Vec<Job> {
        let now = self.clock();
        self.book.look(&now, self.now.time_zone())
    }

    fn pass(&mut self, minutes: u64) -> Vec<Job> {
        let time = Duration::from_secs(60 * minutes);
        (self.now, self.uptime) = (self.now.checked_add(time).unwrap(), self.uptime + time);
        self.look()
    }

    fn sounding(&self) -> Option<i64> {
        self.book.alarms.iter().find(|alarm| alarm.is_sounding(self.now.timestamp())).map(|alarm| alarm.id)
    }

    /// `@area` moves the speaker, and `+n` lets so many minutes pass.
    fn say(&mut self, mut text: &str) -> String {
        while let Some((mark, rest)) = text.split_once(' ').filter(|_| text.starts_with(['@', '+'])) {
            match mark.split_at(1) {
                ("@", area) => self.area = Some(area.into()),
                (_, minutes) => drop(self.pass(minutes.parse().unwrap())),
            }
            text = rest;
        }
        let situation =
            Situation { home: &HOME, area: self.area.as_ref(), now: &self.now, focus: &self.focus, chosen: &[] };
        let answer =
            self.question.take().and_then(|question| language::answer_about_alarms(&question, text, &situation));
        let reading = choose(language::readings(text, &situation));
        let is_guess = answer.is_none() && reading.is_guess;
        let plan = match answer.map_or(reading.meaning, Ok) {
            Ok(Meaning::Do { plan, .. }) if is_guess => return Wording::English.guess(&plan, &HOME),
            Ok(Meaning::Do { plan, focus, .. }) => {
                self.focus.splice(..0, focus);
                plan
            }
            Ok(Meaning::Control(language::Control::Undo)) => self.undo.clone().unwrap_or_default(),
            _ => return "nothing".into(),
        };
        match plan.check(&HOME, &Policy::default()) {
            Ok(plan) => self.run(plan.plan()),
            Err(rejection) => reply::rejection(&rejection, &HOME),
        }
    }

    fn run(&mut self, plan: &Plan) -> String {
        let asker = Asker { area: self.area.clone(), ..Asker::default() };
        let asking = Asking { asker, own_area_only: false, now: self.clock(), zone: self.now.time_zone().clone() };
        let steps = plan.steps.iter().map(|step| match &step.action {
            Action::Alarm(action) => {
                let outcome = AlarmOutcome { here: self.area.clone(), result: self.book.apply(action, &asking) };
                self.question = outcome.is_a_question().then(|| outcome.result.clone());
                StepOutcome::Alarm(outcome)
            }
            _ => StepOutcome::Planned(step.clone()),
        });
        let outcome = Outcome { steps: steps.collect() };
        self.undo = outcome.undo(&HOME).and_then(Result::ok).or(self.undo.take());
        reply::outcome(&outcome, &HOME, &self.now)
    }
}

#[test]
fn conversations() {
    let (mut before, mut wrong, mut count) = ("", String::new(), 0);
    for line in include_str!("conversations.txt").lines().filter(|line| !line.is_empty()) {
        if let Some(heading) = line.strip_prefix('#') {
            before = heading.split_once(", after: ").map_or("", |(_, turns)| turns);
            continue;
        }
        let (ways, expected) = line.split_once(" => ").unwrap();
        for way in ways.split(" | ") {
            let mut talk = Talk::new();
            before.split(" / ").filter(|turn| !turn.is_empty()).for_each(|turn| drop(talk.say(turn)));
            let reply = way.split(" / ").fold(String::new(), |_, turn| talk.say(turn));
            count += 1;
            if reply != expected {
                wrong += &format!("{way} => {reply}\n    expected {expected}\n");
            }
        }
    }
    assert!(count > 0 && wrong.is_empty(), "of {count}:\n{wrong}");
}

/// Each time at which it began to ring in 2026, by its day. The clock moves on by half an hour, and each ring is stopped.
fn rings_of_a_year(zone: &str, sentence: &str) -> BTreeMap<Date, Vec<String>> {
    let mut talk = Talk::at(date(2025, 12, 31).at(23, 0, 0, 0).in_tz(zone).unwrap());
    let mut rings = BTreeMap::<_, Vec<_>>::new();
    talk.say(sentence);
    while talk.now.year() < 2027 {
        if let Some(id) = talk.sounding() {
            rings.entry(talk.now.date()).or_default().push(talk.now.strftime("%H:%M").to_string());
            // As a restart would.
            let stored = serde_json::to_string(&talk.book.alarms[0]).unwrap();
            talk.book.alarms[0] = Alarm { id, ..serde_json::from_str(&stored).unwrap() };
            let now = talk.clock();
            talk.book.rung(id, true, &now);
        }
        talk.pass(30);
    }
    rings
}

#[test]
fn an_alarm_rings_once_on_each_right_day_of_a_year_through_the_skipped_and_the_doubled_hour() {
    // Each time is skipped on the first of its days, and on the second it comes twice. Both are Sundays.
    for (zone, time, skipped, instead) in [
        ("Europe/London", "01:30", date(2026, 3, 29), "02:30"),
        ("America/New_York", "01:30", date(2026, 3, 8), "01:30"),
        ("America/New_York", "02:30", date(2026, 3, 8), "03:30"),
        ("Australia/Sydney", "02:30", date(2026, 10, 4), "03:30"),
    ] {
        let year = || date(2026, 1, 1).series(1.day()).take(365);
        let once = |day| (day, vec![if day == skipped { instead } else { time }.to_owned()]);
        assert_eq!(
            rings_of_a_year(zone, &format!("wake me at {time} every day")),
            year().map(once).collect(),
            "{zone}"
        );
        let weekdays =
            year().filter(|day| day.weekday().to_monday_zero_offset() < 5).map(|day| (day, vec!["07:00".into()]));
        assert_eq!(rings_of_a_year(zone, "wake me at 7 on weekdays"), weekdays.collect(), "{zone}");
    }
}

#[test]
fn other_repeats_come_on_their_days() {
    let days = |sentence| {
        Vec::from_iter(rings_of_a_year("UTC", sentence).keys().take(4).map(|day| day.strftime("%a %-d %b").to_string()))
    };
    assert_eq!(
        days("remind me every other Tuesday at 7 pm to put the bins out"),
        ["Tue 6 Jan", "Tue 20 Jan", "Tue 3 Feb", "Tue 17 Feb"]
    );
    assert_eq!(
        days("remind me on the 31st of every month at 9 to pay"),
        ["Sat 31 Jan", "Sat 28 Feb", "Tue 31 Mar", "Thu 30 Apr"]
    );
    assert_eq!(days("remind me every year on June 2nd at 9 to ring Ben"), ["Tue 2 Jun"]);
    assert_eq!(days("wake me at 7 every day until Saturday"), ["Thu 1 Jan", "Fri 2 Jan", "Sat 3 Jan"]);
}

#[test]
fn a_step_of_the_clock_neither_repeats_nor_loses_an_alarm_and_a_length_ignores_it() {
    let step = |talk: &mut Talk, minutes: i64| {
        talk.now = talk.now.checked_add(minutes.minutes()).unwrap();
        talk.look();
        talk.sounding().is_some()
    };
    let mut talk = Talk::new();
    talk.say("wake me at 7 pm every day");
    assert!(step(&mut talk, 60) && step(&mut talk, -30), "it rings late, and rings on");
    talk.say("I'm up");
    assert!(!step(&mut talk, 20) && !step(&mut talk, 10), "the same 7 PM again");
    assert!(!step(&mut talk, 400 * 24 * 60 + 120) && !step(&mut talk, -400 * 24 * 60));
    assert_eq!(
        talk.book.next_alarm(Some(&"bedroom".into()), None, &TimeZone::UTC).unwrap().to_string(),
        "2026-03-05T19:00:00Z"
    );

    let mut talk = Talk::new();
    talk.say("wake me in 20 minutes");
    assert!(!step(&mut talk, 600) && !step(&mut talk, -9000));
    talk.pass(20);
    assert!(talk.sounding().is_some());
}

#[test]
fn a_reminder_is_said_in_rounds_and_then_to_whoever_speaks_next() {
    let (mut talk, mut rounds) = (Talk::new(), Vec::new());
    talk.say("remind Ben in 10 minutes to feed the cat");
    for minute in 1..120 {
        talk.pass(1);
        if let Some(id) = talk.sounding() {
            assert_eq!(Wording::English.alarm(&talk.book.alarms[0], &talk.now), "Reminder for Ben: feed the cat.");
            let now = talk.clock();
            talk.book.rung(id, false, &now);
            rounds.push(minute);
        }
    }
    assert_eq!(rounds, [10, 15, 20, 25, 30, 35]);
    let told = |mut book: AlarmBook| (Wording::English.alarm(&book.take_missed()[0], &talk.now), book.alarms.len());
    assert_eq!(told(talk.book.clone()), ("A reminder from earlier for Ben: feed the cat.".into(), 0));
    let mut private = talk.book.clone();
    private.forget_spent_words();
    assert_eq!(told(private), ("Nobody answered the reminder earlier.".into(), 0));
}

#[test]
fn a_repeating_command_falls_due_once_for_all_the_days_that_were_missed() {
    let mut talk = Talk::new();
    talk.say("turn on the porch light at 7 pm every day");
    assert_eq!(talk.pass(49), []);
    assert_eq!((talk.pass(1).len(), talk.pass(1).len()), (1, 0));
    assert_eq!(Vec::from_iter(talk.pass(3 * 24 * 60).iter().map(|job| job.due.to_string())), ["2026-03-07T19:00:00Z"]);
}

#[test]
fn there_is_a_limit_and_the_reply_names_it() {
    let mut talk = Talk::new();
    let replies = Vec::from_iter((0..=50).map(|minute| talk.say(&format!("wake me at 7:{minute:02}"))));
    assert_eq!(
        replies[49..],
        ["Alarm set for 7:49 AM tomorrow.", "You have 50 alarms, which is as many as I keep. Cancel one first."]
    );
}

#[test]
fn few_words_mean_anything_to_what_rings() {
    let check = |texts: &str, expected| {
        texts.split('|').for_each(|text| assert_eq!(language::answer_to_ringing(text), expected, "{text}"))
    };
    check(
        "Stop.|okay, I'm up|turn off the alarm|alright alright, stop it please|Stop, I'm awake",
        Some(RingAnswer::Stop),
    );
    check("Snooze.|hit snooze|not yet|snooze the alarm for a bit|remind me later", Some(RingAnswer::Snooze(None)));
    let five = Some(RingAnswer::Snooze(Some(Duration::from_secs(300))));
    check("snooze for 5|Five more minutes.|give me another five|remind me again in 5 minutes|in five minutes", five);
    check("Thanks.|OK, got it|done", Some(RingAnswer::Heard));
    check("don't stop|stop the vacuum|turn off the lamp|five|one more|what time is it|", None);
}
