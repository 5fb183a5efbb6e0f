//! History against real files: paging, retries, crashes, erasure down to the bytes, damage, and the released schema.

use std::path::Path;

use jiff::Timestamp;
use rusqlite::Connection;
use serde_json::json;

use super::{database::FILE, *};
use crate::{home::Teaches, turn::Record};

const DAY_MS: i64 = 86_400_000;

pub(super) fn open(dir: &Path) -> Store {
    Store::new(Ok(dir.into()))
}

pub(super) fn turn(text: &str, at_ms: i64) -> Traced {
    let record =
        Record { id: format!("{at_ms:012x}{:012x}", 0), reply: format!("Re {text}"), ..Record::new(text, None) };
    Traced { record, plan: Some(text.into()), sent_to_claude: vec![text.into()], keeps_words: true }
}

pub(super) fn holds(dir: &Path, words: &str) -> bool {
    let pattern = regex::bytes::Regex::new(words).unwrap();
    dir.read_dir().unwrap().any(|file| pattern.is_match(&std::fs::read(file.unwrap().path()).unwrap()))
}

/// Many turns in one transaction, a millisecond apart.
async fn fill(store: &Store, count: i64) {
    let mut sample = json!(turn("turn on the porch light", 0).record);
    sample["plan"] = "x".repeat(300).into();
    let sql = "WITH RECURSIVE n(at) AS (SELECT 1 UNION ALL SELECT at + 1 FROM n WHERE at < ?1)
        INSERT INTO turns (id, at_ms, running, turn)
        SELECT printf('%012x%012x', at, 0), at, 0, json_set(?2, '$.id', printf('%012x%012x', at, 0)) FROM n";
    store.transact(move |db| db.execute(sql, rusqlite::params![count, sample.to_string()])).await.unwrap();
}

#[tokio::test]
async fn pages_go_from_new_to_old_whatever_is_added_meanwhile() {
    let dir = tempfile::tempdir().unwrap();
    let store = open(dir.path());
    for at in 1..=4 {
        store.keep_turn(turn(&at.to_string(), at), false).await.unwrap();
    }
    let first = store.turns(None, 2).await.unwrap();
    store.keep_turn(turn("5", 5), false).await.unwrap();
    let second = store.turns(first.next, 2).await.unwrap();
    let texts: Vec<_> = first.turns.iter().chain(&second.turns).map(|turn| turn["text"].as_str().unwrap()).collect();
    assert_eq!((texts, second.next), (vec!["4", "3", "2", "1"], None));
    assert_eq!(second.turns[1]["at"], "1970-01-01T00:00:00.001Z");
}

#[tokio::test]
async fn a_key_gives_the_first_turn_again_and_a_crash_ends_it_honestly() {
    let dir = tempfile::tempdir().unwrap();
    let begin = async |at, key, request: &str| {
        open(dir.path()).begin_turn(turn("lights", at), Some(Idempotency::new(key, request.as_bytes()))).await.unwrap()
    };
    assert_eq!(begin(1, "a", "on").await, Admission::New);
    assert_eq!(begin(2, "b", "on").await, Admission::New);
    assert_eq!(begin(3, "a", "off").await, Admission::Conflict);
    assert!(matches!(begin(4, "a", "on").await, Admission::Repeat(turn) if turn["outcome"].is_null()));

    let store = open(dir.path());
    store.keep_turn(turn("lights", 1), false).await.unwrap();
    store.end_interrupted_turns().await.unwrap();
    assert!(matches!(begin(5, "a", "on").await, Admission::Repeat(turn) if turn["reply"] == "Re lights"));
    let cut_off = store.turn(turn("", 2).record.id).await.unwrap().unwrap();
    assert_eq!(cut_off["outcome"], "failed");
    assert!(cut_off["reply"].as_str().unwrap().contains("I don't know"));
    assert_eq!(store.turns(None, 9).await.unwrap().turns.len(), 2);
}

#[tokio::test]
async fn an_erase_covers_running_turns_damaged_copies_and_the_log() {
    let dir = tempfile::tempdir().unwrap();
    std::fs::write(dir.path().join(FILE), "secret".repeat(999)).unwrap();
    let (store, other_process) = (open(dir.path()), open(dir.path()));
    fill(&store, 1200).await;
    other_process.keep_turn(turn("secret one", 2001), true).await.unwrap();
    store.begin_turn(turn("secret two", 2002), None).await.unwrap();
    store.add_lesson("snug".into(), Teaches::Area("den".into()), None).await.unwrap();
    assert!(holds(dir.path(), "secret one") && holds(dir.path(), "secretsecret"));

    store.erase_for_press(0).await.unwrap();
    store.erase_for_press(7).await.unwrap();
    store.keep_turn(turn("secret two", 2002), true).await.unwrap();
    assert!(!holds(dir.path(), "secret|porch"));
    // The same press is obeyed only once.
    other_process.erase_for_press(7).await.unwrap();
    assert_eq!((store.turns(None, 9).await.unwrap().turns.len(), store.lessons().await.unwrap().len()), (1, 1));
}

#[tokio::test]
async fn what_has_expired_is_in_no_file_however_its_row_was_moved() {
    let dir = tempfile::tempdir().unwrap();
    let (store, mut random) = (open(dir.path()), fastrand::Rng::with_seed(1));
    let words = |day: i64| format!("said{day}x");
    for day in 0..30 {
        let turns = || (0..4).map(|nth| day * DAY_MS + nth);
        for at in turns() {
            store.begin_turn(turn(&words(day), at), None).await.unwrap();
        }
        for at in turns().rev() {
            store.keep_turn(turn(&words(day).repeat(random.usize(1..40)), at), true).await.unwrap();
        }
        store.expire(Timestamp::from_millisecond(day * DAY_MS + 9).unwrap()).await.unwrap();
        assert!(!holds(dir.path(), &words(day - 7)) && holds(dir.path(), &words((day - 6).max(0))), "day {day}");
    }
}

#[tokio::test]
async fn the_oldest_turns_make_room_for_new_ones() {
    let dir = tempfile::tempdir().unwrap();
    let store = Store::with(Ok(dir.path().into()), toml::from_str("max_megabytes = 1").unwrap(), Events::default());
    fill(&store, 5000).await;
    store.keep_turn(turn("new", 9000), false).await.unwrap();
    let sql = "SELECT count(*), max(at_ms), min(at_ms) FROM turns";
    let (count, newest, oldest): (i64, i64, i64) =
        store.transact(|db| db.query_row(sql, [], |row| row.try_into())).await.unwrap();
    assert!((500..2000).contains(&count), "{count}");
    assert_eq!((newest, oldest), (9000, 5002 - count));
    store.expire(Timestamp::UNIX_EPOCH).await.unwrap();
    assert!(!holds(dir.path(), &turn("", oldest - 1).record.id) && holds(dir.path(), &turn("", oldest).record.id));
}

#[tokio::test]
async fn a_damaged_file_is_reported_and_kept_and_a_fresh_one_takes_the_turn() {
    // The header, which is read at the start, and the pages that only a query finds.
    for from in [0, 8 * 4096] {
        let (dir, events) = (tempfile::tempdir().unwrap(), Events::default());
        fill(&open(dir.path()), 100).await;
        let mut bytes = std::fs::read(dir.path().join(FILE)).unwrap();
        bytes[from..].fill(7);
        std::fs::write(dir.path().join(FILE), &bytes).unwrap();

        let store = Store::with(Ok(dir.path().into()), Settings::default(), events.clone());
        store.keep_turn(turn("after", 999), false).await.unwrap();
        assert_eq!(store.turns(None, 9).await.unwrap().turns.len(), 1);
        let fault = events.health()[&Part::Storage].clone().unwrap().what;
        assert!(std::fs::read(fault.rsplit_once("kept as ").unwrap().1).unwrap() == bytes, "{fault}");

        let restarted = Events::default();
        Store::with(Ok(dir.path().into()), Settings::default(), restarted.clone()).lessons().await.unwrap();
        assert_eq!(restarted.health()[&Part::Storage].clone().unwrap().what, fault);
    }
}

#[tokio::test]
async fn a_database_of_version_2_opens_whole() {
    let dir = tempfile::tempdir().unwrap();
    let released = r#"PRAGMA journal_mode = WAL; PRAGMA user_version = 2;
        CREATE TABLE timers (id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT, area TEXT, length_ms INTEGER NOT NULL,
            due_ms INTEGER, left_ms INTEGER);
        CREATE TABLE jobs (id INTEGER PRIMARY KEY AUTOINCREMENT, due_ms INTEGER NOT NULL, plan TEXT NOT NULL,
            confirmed TEXT, claimed INTEGER NOT NULL DEFAULT 0);
        CREATE TABLE spending (day TEXT PRIMARY KEY, dollars REAL NOT NULL);
        CREATE TABLE outage (endpoint BLOB PRIMARY KEY, failures INTEGER NOT NULL, resting_until_ms INTEGER);
        CREATE TABLE phrases (language TEXT NOT NULL, english TEXT NOT NULL, translated TEXT NOT NULL,
            PRIMARY KEY (language, english));
        INSERT INTO timers VALUES (4, 'pasta', 'kitchen', 600000, 90000, NULL);
        INSERT INTO jobs VALUES (9, 5000, '{"steps":[{"action":{"call":{"service":"lock.unlock",
            "entities":["lock.front"],"data":{}}},"conditions":[],"delay":null}]}', 'lock.front', 0);
        INSERT INTO spending VALUES ('2026-12-24', 0.25);
        INSERT INTO phrases VALUES ('de', 'Okay.', 'Gut.');"#;
    Connection::open(dir.path().join(FILE)).unwrap().execute_batch(released).unwrap();

    let store = open(dir.path());
    store.keep_turn(turn("new", 1), false).await.unwrap();
    store.erase().await.unwrap();
    let (timer, job) =
        (&store.timers(crate::clock::Now::made_up(0, 0, "boot")).await.unwrap()[0], &store.jobs().await.unwrap()[0]);
    assert_eq!((timer.id, timer.name.as_deref(), timer.left.as_secs()), (4, Some("pasta"), 90));
    assert_eq!(
        (job.id, job.plan.named(), job.confirmed.clone()),
        (9, vec!["lock.front".into()], Some("lock.front".into()))
    );
    assert_eq!(store.spent(jiff::civil::date(2026, 12, 24)).await.unwrap(), 0.25);
    assert_eq!(store.phrases("de".into()).await.unwrap()["Okay."], "Gut.");
}
