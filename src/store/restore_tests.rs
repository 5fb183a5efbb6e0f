//! What a restore brings back, and what it must not do a second time.

use std::time::Duration;

use jiff::tz::TimeZone;
use tempfile::TempDir;

use super::{Staged, Store, Tally};
use crate::{
    clock::Now,
    home::Teaches,
    plan::{Action, Call, Job, Plan, Timer},
};

const HOUR: i64 = 3600;
/// Every day at 6 PM.
const DAILY: &str = r#"{"purpose":{"run":{"steps":[{"action":{"announce":"tea"}}]}},"asker":{},"elsewhere":null,
    "recurrence":{"repeat":{"days":1},"first":"1970-01-01T18:00:00","next":"1970-01-01T18:00:00",
    "last":null,"skipped":[],"sun":null,"is_dated":false,"passed_ms":0},"ring":null,"touched":2}"#;

fn fresh() -> (Store, TempDir) {
    let dir = tempfile::tempdir().unwrap();
    (Store::new(Ok(dir.path().into())), dir)
}

fn staged(store: &Store) -> Staged {
    let mut lines = Vec::new();
    let schema = store.write_rows(&mut lines).unwrap();
    Staged::read(schema as usize, &lines[..]).unwrap()
}

/// A machine that has been up since the clock began.
fn at(second: i64, machine: &'static str) -> Now {
    Now::made_up(second, second as u64, machine)
}

async fn restore(from: &Store, to: &Store, second: i64) -> Tally {
    to.restore(staged(from), at(second, "new"), TimeZone::UTC, false).await.unwrap()
}

/// Asked for at 5 PM.
fn job(entity: &str, minutes: u64) -> Job {
    let (now, wait) = (at(17 * HOUR, "old"), Duration::from_secs(60 * minutes));
    let plan = Plan::of([Action::Call(Call::on(&entity.into(), "turn_on"))]);
    Job { due: now.wall + wait, countdown: now.countdown(wait), plan, ..Job::default() }
}

async fn minutes_after_five(store: &Store, machine: &'static str) -> Vec<i64> {
    let jobs = store.all_jobs(at(17 * HOUR, machine)).await.unwrap();
    jobs.iter().map(|job| job.due.as_second() / 60 - 17 * 60).collect()
}

#[tokio::test]
async fn a_command_whose_time_has_come_or_that_holds_a_yes_is_left_out_and_the_others_keep_their_time() {
    let ((old, _a), (new, _b)) = (fresh(), fresh());
    old.add_job(job("light.ran", 1)).await.unwrap();
    old.claim_job(old.add_job(job("light.running", 5)).await.unwrap()).await.unwrap();
    old.add_job(Job { confirmed: Some("switch.gate".into()), ..job("switch.gate", 20) }).await.unwrap();
    old.add_job(job("light.waiting", 30)).await.unwrap();
    new.add_job(Job { countdown: None, ..job("light.own", 40) }).await.unwrap();
    for _ in 0..2 {
        let tally = restore(&old, &new, 17 * HOUR + 120).await;
        assert_eq!(tally, Tally { delayed: 1, past: 2, need_a_yes: 1, ..Tally::default() });
        assert_eq!(minutes_after_five(&new, "new").await, [30, 40]);
    }
    restore(&old, &old, 17 * HOUR).await;
    assert_eq!(minutes_after_five(&old, "old").await, [1, 5, 20, 30]);
}

#[tokio::test]
async fn a_timer_runs_on_by_the_clock_and_a_repeating_command_waits_for_its_next_time() {
    let ((old, _a), (new, _b)) = (fresh(), fresh());
    old.transact(|db| db.execute("INSERT INTO alarms VALUES (5, ?)", [DAILY])).await.unwrap();
    for length in [60, 7200].map(Duration::from_secs) {
        old.add_timer(Timer { length, left: length, ..Timer::default() }, at(17 * HOUR, "old")).await.unwrap();
    }
    let now = at(18 * HOUR + 60, "new");
    assert_eq!(restore(&old, &new, 18 * HOUR + 60).await, Tally { alarms: 1, timers: 1, past: 1, ..Tally::default() });
    assert_eq!(new.timers(now).await.unwrap()[0].left.as_secs(), 3540);
    let mut book = new.alarms().await.unwrap();
    assert_eq!(book.look(&now, &TimeZone::UTC), []);
    assert_eq!(book.look(&at(42 * HOUR, "new"), &TimeZone::UTC).len(), 1);
}

#[tokio::test]
async fn lessons_are_replaced_for_good_but_not_by_a_dry_run_or_a_restore_that_breaks_off() {
    let ((old, _a), (new, dir)) = (fresh(), fresh());
    old.add_lesson("saved".into(), Teaches::Means("a".into()), None).await.unwrap();
    old.add_job(job("light.waiting", 30)).await.unwrap();
    new.add_lesson("later".into(), Teaches::Means("b".into()), None).await.unwrap();
    let phrases = async || {
        let lessons = Store::new(Ok(dir.path().into())).lessons().await.unwrap();
        Vec::from_iter(lessons.into_iter().map(|lesson| lesson.phrase))
    };
    let tally = new.restore(staged(&old), at(0, "new"), TimeZone::UTC, true).await.unwrap();
    assert_eq!((tally.lessons, tally.removed, phrases().await), (1, 1, vec!["later".into()]));

    let fail = "CREATE TRIGGER fail BEFORE INSERT ON jobs BEGIN SELECT RAISE(ABORT, 'broken off'); END";
    new.transact(move |db| db.execute_batch(fail)).await.unwrap();
    assert!(new.restore(staged(&old), at(0, "new"), TimeZone::UTC, false).await.is_err());
    assert_eq!(phrases().await, ["later"]);

    new.transact(|db| db.execute_batch("DROP TRIGGER fail")).await.unwrap();
    restore(&old, &new, 0).await;
    assert_eq!(phrases().await, ["saved"]);
}

#[test]
fn rows_of_an_older_schema_are_taken_and_misshapen_ones_are_not() {
    let is_taken = |schema, line: &str| Staged::read(schema, line.as_bytes()).is_some();
    assert!(is_taken(1, r#"["timers", {"id": 1, "length_ms": 5}]"#));
    for line in [
        r#"["timers", {"id": 1, "length_ms": "five"}]"#,
        r#"["timers", {"id": 1, "length": 5}]"#,
        r#"["outage", {"endpoint": [1], "failures": 1}]"#,
        r#"["turns", {"id": "a", "at_ms": 1, "running": 0, "turn": "{"}]"#,
        r#"["timers", {"id": 1, "#,
    ] {
        assert!(!is_taken(Staged::SCHEMA, line), "{line}");
    }
}
