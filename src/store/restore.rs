//! Puts a backup's rows into the database: checked in memory first, and then in one transaction.
//! Whatever may have happened since the backup was made must not happen again.

use std::{
    collections::BTreeMap,
    io::{BufRead, Read},
};

use jiff::tz::TimeZone;
use rusqlite::{Connection, Transaction, params_from_iter};
use serde::Serialize;
use serde_json::{Map, Value};

use super::{
    MAX_ROWS, MIGRATIONS, Store, alarms,
    backup::TABLES,
    copy::{as_sql, by_column},
    erase::owe_a_scrub,
    open::migrate,
};
use crate::{
    clock::Now,
    error::Result,
    plan::{Alarm, AlarmBook, Phase},
};

const MOST_BYTES_IN_A_LINE: u64 = 4 << 20;
/// Of the tables that the last good copy must hold too.
const MOST_SMALL_BYTES: usize = 8 << 20;
/// Two readings of one due time differ by less.
const SAME_TIME_MS: u64 = 2000;

type Row = BTreeMap<String, Value>;

/// A backup's rows, in the present schema.
pub(crate) struct Staged(Connection);

#[derive(Debug, Default, PartialEq, Serialize)]
pub(crate) struct Tally {
    pub(crate) lessons: usize,
    /// With reminders and repeating commands.
    pub(crate) alarms: usize,
    pub(crate) timers: usize,
    pub(crate) delayed: usize,
    pub(crate) turns: usize,
    /// Lessons and alarms that were here, and that the backup does not have.
    pub(crate) removed: usize,
    /// Timers, alarms and delayed commands that are left out, as their time has come since.
    pub(crate) past: usize,
    /// Delayed commands that are left out, as they open the house.
    pub(crate) need_a_yes: usize,
    /// Timers and delayed commands for which there is no room.
    pub(crate) too_many: usize,
}

impl Staged {
    pub(crate) const SCHEMA: usize = MIGRATIONS.len();

    /// `None` if anything about them is amiss.
    pub(crate) fn read(schema: usize, mut lines: impl BufRead) -> Option<Self> {
        let mut connection = Connection::open_in_memory().ok()?;
        let db = connection.transaction().ok()?;
        migrate(&db, schema).ok()?;
        let (mut line, mut small_bytes) = (String::new(), 0);
        while lines.by_ref().take(MOST_BYTES_IN_A_LINE).read_line(&mut line).ok()? > 0 {
            let (table, row): (String, Row) = serde_json::from_str(&line).ok()?;
            let is_name = |column: &String| column.bytes().all(|byte| byte.is_ascii_lowercase() || byte == b'_');
            (TABLES.contains(&table.as_str()) && row.keys().all(is_name)).then_some(())?;
            if table == "turns" {
                serde_json::from_str::<Map<_, _>>(row.get("turn")?.as_str()?).ok()?;
            } else {
                small_bytes += line.len();
            }
            (small_bytes <= MOST_SMALL_BYTES).then_some(())?;
            insert(&db, "INSERT", &table, &row).ok()?;
            line.clear();
        }
        migrate(&db, Self::SCHEMA).ok()?;
        TABLES.iter().all(|table| has_its_types(&db, table).unwrap_or(false)).then_some(())?;
        // A countdown goes by one machine's uptime, and would be over at once on a machine that started earlier.
        db.execute_batch(
            "UPDATE jobs SET countdown = NULL; UPDATE timers SET countdown = NULL; UPDATE turns SET running = 0;
            UPDATE alarms SET alarm = json_replace(alarm, '$.ring.countdown', NULL);",
        )
        .ok()?;
        db.commit().ok()?;
        Some(Self(connection))
    }
}

impl Store {
    /// Lessons and alarms are replaced. All else is added to what is here, which is the later word on it.
    pub(crate) async fn restore(&self, staged: Staged, now: Now, zone: TimeZone, dry_run: bool) -> Result<Tally> {
        let store = self.clone();
        self.transact(move |db| {
            store.check_space()?;
            db.execute_batch("SAVEPOINT restoring")?;
            let (saved, mut tally) = (&staged.0, Tally::default());
            replace_lessons(saved, db, &mut tally)?;
            replace_alarms(saved, db, &now, &zone, &mut tally)?;
            tally.timers = add_waiting(saved, db, "timers", &now, &mut tally)?;
            tally.delayed = add_waiting(saved, db, "jobs", &now, &mut tally)?;
            tally.turns = add_history(saved, db)?;
            owe_a_scrub(db)?;
            db.execute_batch(if dry_run { "ROLLBACK TO restoring" } else { "RELEASE restoring" })?;
            Ok(tally)
        })
        .await
    }
}

fn replace_lessons(saved: &Connection, db: &Transaction, tally: &mut Tally) -> rusqlite::Result<()> {
    let (here, restored) = (rows(db, "lessons")?, rows(saved, "lessons")?);
    let is_kept = |own: &Row| restored.iter().any(|row| agree(own, row, &["phrase", "teaches"]));
    tally.removed += here.iter().filter(|own| !is_kept(own)).count();
    tally.lessons = restored.len();
    db.execute("DELETE FROM lessons", [])?;
    restored.iter().try_for_each(|row| insert(db, "INSERT", "lessons", row))
}

fn replace_alarms(
    saved: &Connection,
    db: &Transaction,
    now: &Now,
    zone: &TimeZone,
    tally: &mut Tally,
) -> rusqlite::Result<()> {
    let here = alarms::change_in(db, |book| book.alarms.clone())?;
    db.execute("DELETE FROM alarms", [])?;
    rows(saved, "alarms")?.iter().try_for_each(|row| insert(db, "INSERT", "alarms", row))?;
    alarms::change_in(db, |book| {
        let before = book.alarms.len();
        skip_the_past(book, now, zone);
        let is_kept = |own: &Alarm| book.alarms.iter().any(|alarm| alarm.id == own.id && alarm.purpose == own.purpose);
        tally.removed += here.iter().filter(|own| !is_kept(own)).count();
        tally.alarms = book.alarms.len();
        tally.past += before - tally.alarms;
    })
}

/// Moves each alarm on to its next time, with nothing rung and no command run.
fn skip_the_past(book: &mut AlarmBook, now: &Now, zone: &TimeZone) {
    book.look(now, zone);
    for alarm in &mut book.alarms {
        alarm.ring.take_if(|ring| matches!(ring.phase, Phase::Calling | Phase::Missed));
    }
    book.alarms.retain(|alarm| alarm.recurrence.is_some() || alarm.ring.is_some());
}

/// For `timers` and `jobs`. Gives how many of the backup's are waiting afterwards.
fn add_waiting(
    saved: &Connection,
    db: &Transaction,
    table: &str,
    now: &Now,
    tally: &mut Tally,
) -> rusqlite::Result<usize> {
    let (mut here, mut waiting) = (rows(db, table)?, 0);
    let mut places = MAX_ROWS - here.len() as i64;
    for mut row in rows(saved, table)? {
        let is_due = row["due_ms"].as_i64().is_some_and(|due_ms| due_ms <= now.wall.as_millisecond());
        if let Some(twin) = here.iter().position(|own| are_twins(own, &row)) {
            here.remove(twin);
            waiting += 1;
        } else if is_due || row.get("claimed").is_some_and(|claimed| *claimed != 0) {
            tally.past += 1;
        } else if row.get("confirmed").is_some_and(|entity| !entity.is_null()) {
            // A yes is good for one opening, and the bridge that heard it may have used it or seen it taken back.
            tally.need_a_yes += 1;
        } else if places <= 0 {
            tally.too_many += 1;
        } else {
            row.remove("id");
            insert(db, "INSERT", table, &row)?;
            (waiting, places) = (waiting + 1, places - 1);
        }
    }
    Ok(waiting)
}

/// Whether two timers, or two jobs, are one. It keeps its id where it was made, and its time wherever it is restored.
fn are_twins(own: &Row, saved: &Row) -> bool {
    let is_same_time = match (own["due_ms"].as_i64(), saved["due_ms"].as_i64()) {
        (Some(own), Some(saved)) => own.abs_diff(saved) < SAME_TIME_MS,
        _ => agree(own, saved, &["left_ms"]),
    };
    let is_same_thing = agree(own, saved, &["plan", "name", "length_ms", "area"]);
    let is_same_id = agree(own, saved, &["id"]);
    // A job loses a part of its plan when a later command takes over one of its devices.
    (is_same_thing && (is_same_id || is_same_time)) || (is_same_id && is_same_time && agree(own, saved, &["promise"]))
}

/// Gives the number of turns.
fn add_history(saved: &Connection, db: &Transaction) -> rusqlite::Result<usize> {
    // They go before the turns that are here, since the lowest are the first to make room.
    let lowest: i64 = db.query_row("SELECT coalesce(min(seq), 0) FROM turns", [], |row| row.get(0))?;
    let mut turns = 0;
    for row in saved.prepare("SELECT * FROM turns ORDER BY seq DESC")?.query_map([], by_column)? {
        let mut row = row?;
        turns += 1;
        row.insert("seq".into(), (lowest - turns as i64).into());
        insert(db, "INSERT OR IGNORE", "turns", &row)?;
    }
    for table in ["missed", "spending", "phrases"] {
        rows(saved, table)?.iter().try_for_each(|row| insert(db, "INSERT OR IGNORE", table, row))?;
    }
    Ok(turns)
}

fn agree(one: &Row, other: &Row, columns: &[&str]) -> bool {
    columns.iter().all(|column| one.get(*column) == other.get(*column))
}

fn rows(db: &Connection, table: &str) -> rusqlite::Result<Vec<Row>> {
    db.prepare(&format!("SELECT * FROM {table} ORDER BY rowid"))?.query_map([], by_column)?.collect()
}

fn insert(db: &Connection, verb: &str, table: &str, row: &Row) -> rusqlite::Result<()> {
    let columns: Vec<_> = row.keys().map(|column| format!("\"{column}\"")).collect();
    let (columns, places) = (columns.join(", "), vec!["?"; row.len()].join(", "));
    let mut insert = db.prepare_cached(&format!("{verb} INTO {table} ({columns}) VALUES ({places})"))?;
    insert.execute(params_from_iter(row.values().map(as_sql))).map(drop)
}

/// SQLite stores any value in any column, and a wrong one would fail every later reading of its table.
fn has_its_types(db: &Connection, table: &str) -> rusqlite::Result<bool> {
    let sql = r#"SELECT group_concat(printf('typeof("%s") NOT IN (%Q, ''null'')', name, lower(type)), ' OR ')
        FROM pragma_table_info(?)"#;
    let is_wrong: String = db.query_row(sql, [table], |row| row.get(0))?;
    db.query_row(&format!("SELECT NOT EXISTS (SELECT 1 FROM {table} WHERE {is_wrong})"), [], |row| row.get(0))
}
