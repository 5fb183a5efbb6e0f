//! What outlives a lost database, and what must not outlive its deletion.

use std::path::Path;

use super::{
    database::{FILE, beside},
    tests::{holds, open, turn},
    *,
};
use crate::home::Teaches;

async fn execute(store: &Store, sql: &str) {
    let sql = sql.to_owned();
    store.transact(move |db| db.execute_batch(&sql)).await.unwrap();
}

async fn column(store: &Store, sql: &'static str) -> Vec<String> {
    store.transact(move |db| db.prepare(sql)?.query_map([], |row| row.get(0))?.collect()).await.unwrap()
}

async fn add(store: &Store, word: &str) {
    store.add_lesson(word.into(), Teaches::Area("den".into()), None).await.unwrap();
    execute(store, &format!("INSERT INTO timers (name, length_ms, due_ms) VALUES ('{word}', 1, 1)")).await;
    execute(store, &format!("INSERT INTO jobs (due_ms, plan) VALUES (1, '{word}')")).await;
}

async fn delete(store: &Store, word: &str) {
    for rows in ["lessons WHERE phrase", "timers WHERE name", "jobs WHERE plan"] {
        execute(store, &format!("DELETE FROM {rows} = '{word}'")).await;
    }
}

async fn words(store: &Store) -> Vec<String> {
    let sql = "SELECT id || phrase FROM lessons UNION ALL SELECT id || name FROM timers
        UNION ALL SELECT id || plan FROM jobs";
    column(store, sql).await
}

fn fault(store: &Store) -> String {
    store.0.events.health()[&Part::Storage].clone().map(|fault| fault.what).unwrap_or_default()
}

#[tokio::test]
async fn whatever_befalls_the_database_what_stood_comes_back_and_what_was_deleted_does_not() {
    /// Takes the file's path, and the bytes that it had earlier.
    type Mishap = fn(&Path, &[u8]) -> std::io::Result<()>;
    let mishaps: [(&str, Mishap); 6] = [
        ("missing", |path, _| std::fs::remove_file(path)),
        ("empty", |path, _| std::fs::write(path, "")),
        ("out of date", |path, earlier| std::fs::write(path, earlier)),
        ("damaged", |path, _| std::fs::write(path, [7; 9999])),
        ("damaged", |path, _| File::options().write(true).open(path)?.set_len(6000)),
        ("damaged", |path, _| std::fs::write(path, [&std::fs::read(path)?[..4096], &[0; 99_999]].concat())),
    ];
    for (told, mishap) in mishaps {
        let dir = tempfile::tempdir().unwrap();
        let (store, path) = (open(dir.path()), dir.path().join(FILE));
        add(&store, "kept").await;
        add(&store, "gone").await;
        store.flush().await;
        let earlier = std::fs::read(&path).unwrap();
        delete(&open(dir.path()), "gone").await;
        assert_eq!(fault(&store), "");
        drop(store);
        mishap(&path, &earlier).unwrap();

        let store = open(dir.path());
        add(&store, "new").await;
        assert_eq!(words(&store).await, ["1kept", "3new"].repeat(3), "{told}");
        let restarted = open(dir.path());
        restarted.flush().await;
        assert!(
            fault(&restarted).contains(told) && fault(&restarted).contains("are restored"),
            "{}",
            fault(&restarted)
        );
    }
}

#[tokio::test]
async fn a_database_that_is_deleted_while_in_use_comes_back() {
    let dir = tempfile::tempdir().unwrap();
    let store = open(dir.path());
    add(&store, "kept").await;
    std::fs::remove_file(dir.path().join(FILE)).unwrap();
    assert_eq!(words(&store).await, ["1kept"; 3]);
    assert!(fault(&store).contains("missing"));
}

#[tokio::test]
async fn a_released_database_is_covered_from_its_first_opening_and_one_without_its_log_is_reported() {
    let (dir, elsewhere) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    let path = dir.path().join(FILE);
    let released = rusqlite::Connection::open(&path).unwrap();
    let rows = "PRAGMA user_version = 4; INSERT INTO lessons VALUES (1, 'kept', '');";
    released.execute_batch(&format!("PRAGMA journal_mode = WAL; {} {rows}", MIGRATIONS[..4].concat())).unwrap();
    std::fs::copy(&path, elsewhere.path().join(FILE)).unwrap();
    drop(released);
    let without_log = open(elsewhere.path());
    assert!(words(&without_log).await.is_empty() && fault(&without_log).contains("a fresh one was started"));

    open(dir.path()).flush().await;
    std::fs::write(path, "").unwrap();
    assert_eq!(words(&open(dir.path())).await, ["1kept"]);
}

#[test]
fn with_no_space_to_migrate_a_released_database_is_read_in_the_new_shape_and_left_as_it_is() {
    let dir = tempfile::tempdir().unwrap();
    let path = dir.path().join(FILE);
    let rows = "PRAGMA user_version = 4; INSERT INTO jobs VALUES (7, 0, '{}', NULL, 0);";
    let released = format!("PRAGMA journal_mode = WAL; {} {rows}", MIGRATIONS[..4].concat());
    rusqlite::Connection::open(&path).unwrap().execute_batch(&released).unwrap();
    let before = std::fs::read(&path).unwrap();
    let opened = super::open::connect_unmigrated(&path).unwrap();
    let query =
        "SELECT id FROM jobs WHERE promise IS NULL UNION SELECT on_device FROM timers UNION SELECT id FROM watches";
    assert_eq!(opened.connection.query_row(query, [], |row| row.get(0)), Ok(7));
    drop(opened);
    assert!(std::fs::read(&path).unwrap() == before);
}

#[tokio::test]
async fn a_damaged_copy_is_made_again_and_is_never_restored() {
    let dir = tempfile::tempdir().unwrap();
    let (copy, path) = (dir.path().join(copy::FILE), dir.path().join(FILE));
    let spoil = || std::fs::write(&copy, std::fs::read_to_string(&copy).unwrap().replace("kept", "kelp")).unwrap();
    add(&open(dir.path()), "kept").await;
    spoil();
    assert_eq!(words(&open(dir.path())).await, ["1kept"; 3]);
    assert!(!holds(dir.path(), "kelp"));

    spoil();
    std::fs::write(path, "").unwrap();
    let store = open(dir.path());
    assert!(words(&store).await.is_empty() && fault(&store).contains("a fresh one was started"));
}

#[tokio::test]
async fn deleted_words_are_in_no_file_however_their_rows_were_moved() {
    let dir = tempfile::tempdir().unwrap();
    let (store, other_process) = (open(dir.path()), open(dir.path()));
    let mut random = fastrand::Rng::with_seed(1);
    let mut all: Vec<_> = (0..30).map(|nth| (format!("word{nth}x"), random.usize(1..200))).collect();
    for (word, times) in &all {
        add(&other_process, &word.repeat(*times)).await;
    }
    random.shuffle(&mut all);
    for (word, times) in &all {
        assert!(holds(dir.path(), word));
        delete(&store, &word.repeat(*times)).await;
        assert!(!holds(dir.path(), word), "{word}");
    }
}

#[tokio::test]
async fn after_a_flush_the_file_holds_everything_by_itself() {
    let (dir, elsewhere) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    let (store, path) = (open(dir.path()), dir.path().join(FILE));
    add(&store, "kept").await;
    store.keep_turn(turn("said", 1), false).await.unwrap();
    store.flush().await;
    assert!(!damaged::has_bytes(&beside(&path, "-wal")));
    std::fs::copy(path, elsewhere.path().join(FILE)).unwrap();
    let moved = open(elsewhere.path());
    assert_eq!((words(&moved).await.len(), moved.turns(None, 9).await.unwrap().turns.len()), (3, 1));
}

#[tokio::test]
async fn a_press_that_may_have_been_obeyed_erases_only_what_came_before_it() {
    for record in [Some(&b"\0\0\0\0"[..]), Some(b""), Some(b"50"), Some(b"\xff"), Some(b"9000"), None] {
        let dir = tempfile::tempdir().unwrap();
        let store = open(dir.path());
        store.keep_turn(turn("before", 4000), true).await.unwrap();
        store.keep_turn(turn("after", 6000), true).await.unwrap();
        record.iter().for_each(|record| std::fs::write(dir.path().join("cleared"), record).unwrap());
        assert!(store.erase_for_press(5000).await.unwrap() && !store.erase_for_press(5000).await.unwrap());
        assert!(!holds(dir.path(), "before") && holds(dir.path(), "Re after"), "{record:?}");
        // Home Assistant's clock may be behind, and a press that is surely new erases everything.
        assert!(store.erase_for_press(5001).await.unwrap() && !holds(dir.path(), "after"));
    }
}
