//! The last good copy of lessons, timers, alarms and delayed commands, in a file beside the database.
//! It is written before a change is acknowledged, and removed rather than left stale, so it never undoes a deletion.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs::File,
    io::{self, Write},
    os::unix::fs::OpenOptionsExt,
    path::Path,
};

use rusqlite::{
    Connection, Row, params_from_iter,
    types::{Value as Sql, ValueRef},
};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use super::damaged;
use crate::{
    error::{Error, Result},
    files,
};

pub(super) const FILE: &str = "last-good-copy";
const UNFINISHED: &str = "last-good-copy.new";
const TABLES: [&str; 4] = ["alarms", "jobs", "lessons", "timers"];
const MAX_BYTES: u64 = 16 << 20;

#[derive(PartialEq, Serialize, Deserialize)]
pub(super) struct Snapshot {
    /// Of the schema.
    pub(super) version: u32,
    /// Counts the changes to these tables, which shows a database that has lost its latest writes.
    /// The database keeps it in its header, as `application_id`.
    pub(super) revision: i32,
    tables: BTreeMap<String, Table>,
}

#[derive(PartialEq, Serialize, Deserialize)]
struct Table {
    rows: Vec<BTreeMap<String, Value>>,
    /// An id that was handed out must not come to mean another row.
    last_id: i64,
}

impl Snapshot {
    pub(super) fn of(db: &Connection) -> rusqlite::Result<Self> {
        let mut tables = BTreeMap::new();
        for name in TABLES {
            let mut select = db.prepare_cached(&format!("SELECT * FROM {name}"))?;
            let rows = select.query_map([], by_column)?.collect::<rusqlite::Result<_>>()?;
            let mut last_id = db.prepare_cached("SELECT coalesce(max(seq), 0) FROM sqlite_sequence WHERE name = ?")?;
            tables.insert(name.into(), Table { rows, last_id: last_id.query_row([name], |row| row.get(0))? });
        }
        let version = db.pragma_query_value(None, "user_version", |row| row.get(0))?;
        Ok(Self { version, revision: revision(db)?, tables })
    }

    /// `None` if there is none, or it is damaged.
    pub(super) fn load(folder: &Path) -> Option<Self> {
        let text = String::from_utf8(files::read(&folder.join(FILE), MAX_BYTES).ok()?).ok()?;
        let (_, json) = text.split_once('\n').filter(|(sum, json)| *sum == checksum(json))?;
        serde_json::from_str(json).ok()
    }

    /// Call it with the database's write lock held, which keeps other processes' copies in order.
    pub(super) fn save(&self, folder: &Path) -> Result<()> {
        let json = json!(self).to_string();
        let write = || {
            let mut options = File::options();
            let mut file = options.write(true).create(true).truncate(true).mode(0o600).open(folder.join(UNFINISHED))?;
            file.write_all(format!("{}\n{json}", checksum(&json)).as_bytes())?;
            file.sync_all()?;
            std::fs::rename(folder.join(UNFINISHED), folder.join(FILE))?;
            // Some file systems cannot sync a folder.
            let _ = File::open(folder).and_then(|folder| folder.sync_all());
            io::Result::Ok(())
        };
        // On a full disk, the old copy's space may be enough for the new one.
        let attempt = || write().inspect_err(|_| discard(folder));
        attempt().or_else(|_| attempt()).map_err(|cause| Error::file("write", &folder.join(FILE), &cause))
    }

    /// Replaces the tables' rows. Emptying a table zeroes all its pages, and with them what moved rows left behind.
    pub(super) fn write_to(&self, db: &Connection) -> rusqlite::Result<()> {
        for (name, table) in &self.tables {
            db.execute(&format!("DELETE FROM {name}"), [])?;
            for row in &table.rows {
                let columns: Vec<_> = row.keys().map(|column| format!("\"{column}\"")).collect();
                let (columns, places) = (columns.join(", "), vec!["?"; row.len()].join(", "));
                let mut insert = db.prepare_cached(&format!("INSERT INTO {name} ({columns}) VALUES ({places})"))?;
                insert.execute(params_from_iter(row.values().map(as_sql)))?;
            }
            db.execute("DELETE FROM sqlite_sequence WHERE name = ?", [name])?;
            db.execute("INSERT INTO sqlite_sequence VALUES (?, ?)", (name, table.last_id))?;
        }
        db.pragma_update(None, "application_id", self.revision)
    }

    fn texts(&self) -> BTreeSet<&str> {
        let rows = self.tables.values().flat_map(|table| &table.rows);
        rows.flat_map(BTreeMap::values).filter_map(Value::as_str).collect()
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Change {
    None,
    Rows,
    /// Some text is gone from the tables, and stays in the write-ahead log until that is emptied.
    WordsDeleted,
}

/// For the end of a transaction that has written something, whatever its statements were.
pub(super) fn note_change(db: &Connection, folder: &Path) -> rusqlite::Result<Change> {
    let (mut now, before) = (Snapshot::of(db)?, Snapshot::load(folder));
    if before.as_ref() == Some(&now) {
        return Ok(Change::None);
    }
    now.revision = now.revision.saturating_add(1);
    if before.is_some_and(|before| before.texts().is_subset(&now.texts())) {
        return db.pragma_update(None, "application_id", now.revision).map(|()| Change::Rows);
    }
    now.write_to(db).map(|()| Change::WordsDeleted)
}

pub(super) fn revision(db: &Connection) -> rusqlite::Result<i32> {
    db.pragma_query_value(None, "application_id", |row| row.get(0))
}

/// Damage to these tables must be found before it reaches the copy.
pub(super) fn check_tables(db: &Connection) -> rusqlite::Result<()> {
    TABLES.iter().try_for_each(|table| {
        let verdict: String = db.query_row(&format!("PRAGMA quick_check({table})"), [], |row| row.get(0))?;
        if verdict == "ok" { Ok(()) } else { Err(damaged::error()) }
    })
}

pub(super) fn discard(folder: &Path) {
    // Either may be missing.
    let _ = [FILE, UNFINISHED].map(|name| std::fs::remove_file(folder.join(name)));
}

pub(super) fn by_column(row: &Row) -> rusqlite::Result<BTreeMap<String, Value>> {
    let cell = |(at, column): (usize, &str)| {
        let value = match row.get_ref(at)? {
            ValueRef::Null => Value::Null,
            ValueRef::Integer(number) => json!(number),
            ValueRef::Real(number) => json!({"bits": number.to_bits()}),
            ValueRef::Text(text) => json!(str::from_utf8(text).map_err(|_| damaged::error())?),
            ValueRef::Blob(bytes) => json!(bytes),
        };
        Ok((column.to_owned(), value))
    };
    row.as_ref().column_names().enumerate().map(cell).collect()
}

pub(super) fn as_sql(value: &Value) -> Sql {
    match value {
        Value::Number(number) => number.as_i64().into(),
        Value::Object(_) => value["bits"].as_u64().map(f64::from_bits).into(),
        Value::String(text) => text.clone().into(),
        Value::Array(_) => Vec::<u8>::deserialize(value).ok().into(),
        Value::Null | Value::Bool(_) => Sql::Null,
    }
}

fn checksum(text: &str) -> String {
    Sha256::digest(text).iter().map(|byte| format!("{byte:02x}")).collect()
}
