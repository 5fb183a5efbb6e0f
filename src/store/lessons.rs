//! The `lessons` and `missed` tables. Missed sentences are history, and go with it. Lessons stay until they are removed.

use jiff::Timestamp;
use rusqlite::{Row, Transaction, params};
use serde::Serialize;
use serde_json::json;

use super::{Store, erase::owe_a_scrub};
use crate::{
    error::Result,
    home::{Lesson, Teaches, words},
};

const MOST_MISSED: i64 = 200;

/// As the API shows it.
#[derive(Debug, PartialEq, Serialize)]
pub(crate) struct Missed {
    pub(crate) text: String,
    /// The last time.
    pub(crate) at: String,
    pub(crate) times: u32,
}

impl Store {
    /// Oldest first. One that this release cannot read is left out.
    pub(crate) async fn lessons(&self) -> Result<Vec<Lesson>> {
        let lesson = |row: &Row| {
            let (id, phrase, teaches) = (row.get(0)?, row.get(1)?, row.get::<_, String>(2)?);
            Ok(serde_json::from_str(&teaches).ok().map(|teaches| Lesson { id, phrase, teaches }))
        };
        let sql = "SELECT id, phrase, teaches FROM lessons ORDER BY id";
        self.transact(move |db| {
            db.prepare_cached(sql)?.query_map([], lesson)?.filter_map(|row| row.transpose()).collect()
        })
        .await
    }

    pub(crate) async fn add_lesson(&self, phrase: String, teaches: Teaches, replaces: Option<i64>) -> Result<Lesson> {
        self.transact(move |db| {
            db.execute("DELETE FROM lessons WHERE id = ?", [replaces])?;
            db.execute("INSERT INTO lessons (phrase, teaches) VALUES (?, ?)", [&phrase, &json!(teaches).to_string()])?;
            Ok(Lesson { id: db.last_insert_rowid(), phrase, teaches })
        })
        .await
    }

    /// Whether there was one.
    pub(crate) async fn remove_lesson(&self, id: i64) -> Result<bool> {
        self.transact(move |db| Ok(db.execute("DELETE FROM lessons WHERE id = ?", [id])? > 0)).await
    }

    /// Newest first.
    pub(crate) async fn missed(&self) -> Result<Vec<Missed>> {
        let missed = |row: &Row| {
            let at = Timestamp::from_millisecond(row.get(1)?).unwrap_or_default().to_string();
            Ok(Missed { text: row.get(0)?, at, times: row.get(2)? })
        };
        let sql = "SELECT text, at_ms, times FROM missed ORDER BY at_ms DESC";
        self.transact(move |db| db.prepare_cached(sql)?.query_map([], missed)?.collect()).await
    }

    pub(crate) async fn remove_missed(&self, texts: Vec<String>) -> Result<()> {
        let sql = "DELETE FROM missed WHERE text = ?";
        let remove = move |db: &Transaction, text| if db.execute(sql, [text])? > 0 { owe_a_scrub(db) } else { Ok(()) };
        self.transact(move |db| texts.into_iter().try_for_each(|text| remove(db, text))).await
    }
}

/// Sentences that differ only in case or punctuation count as one.
pub(super) fn add_missed(db: &Transaction, text: &str, at_ms: i64) -> rusqlite::Result<()> {
    let sql =
        "INSERT INTO missed VALUES (?1, ?2, ?3, 1) ON CONFLICT DO UPDATE SET text = ?2, at_ms = ?3, times = times + 1";
    db.execute(sql, params![words::key(text), text, at_ms])?;
    let sql = "DELETE FROM missed WHERE words NOT IN (SELECT words FROM missed ORDER BY at_ms DESC LIMIT ?)";
    db.execute(sql, [MOST_MISSED]).map(drop)
}
