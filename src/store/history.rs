//! The `turns` table. A turn is kept as the JSON that the API gives, and is on the disk when `keep_turn` returns.
//! No query here may grow with the number of turns.

use std::num::NonZeroU16;

use rusqlite::{OptionalExtension, Row, Transaction, params};
use serde::Deserialize;
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use super::{Store, damaged, erase::owe_a_scrub, reserve};
use crate::{error::Result, plan::Ending, turn::Record};

const MOST_IN_A_PAGE: usize = 200;

#[derive(Debug, Clone, Copy, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Settings {
    pub(super) keep_days: NonZeroU16,
    max_megabytes: NonZeroU16,
}

impl Default for Settings {
    fn default() -> Self {
        let of = |number| NonZeroU16::new(number).unwrap_or(NonZeroU16::MIN);
        Self { keep_days: of(7), max_megabytes: of(64) }
    }
}

/// A turn with how it came about.
#[derive(Clone)]
pub(crate) struct Traced {
    pub(crate) record: Record,
    /// Drawn as lines of text.
    pub(crate) plan: Option<String>,
    pub(crate) sent_to_claude: Vec<String>,
    pub(crate) keeps_words: bool,
}

/// An `Idempotency-Key` with its request. Only hashes are kept, and without the key no guess at the words can be tested.
pub(crate) struct Idempotency {
    key: Vec<u8>,
    request: Vec<u8>,
}

#[derive(Debug, PartialEq)]
pub(crate) enum Admission {
    /// It is stored as running, and must now be taken.
    New,
    /// The key and the request came before, and led to this turn, running or ended.
    Repeat(Value),
    /// The key came before, with another request.
    Conflict,
}

pub(crate) struct Page {
    pub(crate) turns: Vec<Value>,
    /// The `before` of the next page, if there is one.
    pub(crate) next: Option<String>,
}

impl Idempotency {
    pub(crate) fn new(key: &str, request: &[u8]) -> Self {
        let request = Sha256::new().chain_update(key).chain_update([0]).chain_update(request).finalize();
        Self { key: Sha256::digest(key).to_vec(), request: request.to_vec() }
    }
}

impl Store {
    /// The record is stored as the ending that will stand if the process dies before `keep_turn`.
    pub(crate) async fn begin_turn(&self, mut turn: Traced, retry: Option<Idempotency>) -> Result<Admission> {
        const INTERRUPTED: &str = "I was interrupted, so I don't know if I managed to do that.";
        turn.record.outcome = Ending::Failed;
        let (store, (key, request)) = (self.clone(), retry.map(|retry| (retry.key, retry.request)).unzip());
        self.transact(move |db| {
            let mut first = db.prepare_cached("SELECT turn, running, request = ? FROM turns WHERE key = ?")?;
            match first.query_row([&request, &key], |row| Ok((shown(row)?, row.get(2)?))).optional()? {
                Some((turn, true)) => return Ok(Admission::Repeat(turn)),
                Some((_, false)) => return Ok(Admission::Conflict),
                None => {}
            }
            store.check_space()?;
            let mut stored = store.as_stored(&turn);
            (stored["reply"], stored["interrupted"]) = (INTERRUPTED.into(), true.into());
            let sql = "INSERT INTO turns (id, at_ms, running, key, request, turn) VALUES (?, ?, 1, ?, ?, ?)";
            let at = turn.record.at().as_millisecond();
            db.prepare_cached(sql)?.execute(params![turn.record.id, at, key, request, stored.to_string()])?;
            Ok(Admission::New)
        })
        .await
    }

    /// With `missed`, its sentence is also kept for teaching.
    pub(crate) async fn keep_turn(&self, turn: Traced, missed: bool) -> Result<()> {
        let store = self.clone();
        let keep = move |db: &Transaction| {
            store.check_space()?;
            let sql = "INSERT INTO turns (id, at_ms, running, turn) VALUES (?1, ?2, 0, ?3)
                ON CONFLICT (id) DO UPDATE SET running = 0, turn = ?3";
            let at = turn.record.at().as_millisecond();
            db.prepare_cached(sql)?.execute(params![turn.record.id, at, store.as_stored(&turn).to_string()])?;
            if missed && store.keeps_words_of(&turn) {
                super::lessons::add_missed(db, &turn.record.text, at)?;
            }
            trim(db, i64::from(store.0.settings.max_megabytes.get()) << 20)
        };
        // The first try may be what finds the file damaged, and the second then has a fresh one.
        match self.transact(keep.clone()).await {
            Err(error) if error.help.contains("damaged") => self.transact(keep).await,
            kept => kept,
        }
    }

    /// For a start: whatever is still stored as running was cut off.
    pub(crate) async fn end_interrupted_turns(&self) -> Result<()> {
        self.transact(|db| db.execute("UPDATE turns SET running = 0 WHERE running", []).map(drop)).await
    }

    pub(crate) async fn turn(&self, id: String) -> Result<Option<Value>> {
        let sql = "SELECT turn, running FROM turns WHERE id = ?";
        self.transact(move |db| db.prepare_cached(sql)?.query_row([id], shown).optional()).await
    }

    /// Newest first. `before` is a turn's id, which need not be there any more.
    pub(crate) async fn turns(&self, before: Option<String>, limit: usize) -> Result<Page> {
        let (before, limit) = (before.unwrap_or_else(|| "~".into()), limit.clamp(1, MOST_IN_A_PAGE));
        let sql = "SELECT turn, running FROM turns WHERE id < ? ORDER BY id DESC LIMIT ?";
        self.transact(move |db| {
            let mut select = db.prepare_cached(sql)?;
            let turns = select.query_map(params![before, limit as i64 + 1], shown)?;
            let mut turns = turns.collect::<rusqlite::Result<Vec<_>>>()?;
            let more = !turns.split_off(limit.min(turns.len())).is_empty();
            let next = turns.last().filter(|_| more).and_then(|last| last["id"].as_str()).map(str::to_owned);
            Ok(Page { turns, next })
        })
        .await
    }

    /// The last of the disk is for lessons, timers and delayed commands.
    pub(super) fn check_space(&self) -> rusqlite::Result<()> {
        match self.0.dir.as_deref().is_ok_and(reserve::is_disk_full) {
            true => Err(super::database::disk_full()),
            false => Ok(()),
        }
    }

    /// An erase also covers the turns that were under way.
    fn keeps_words_of(&self, turn: &Traced) -> bool {
        turn.keeps_words && !self.was_erased_since(turn.record.at())
    }

    fn as_stored(&self, turn: &Traced) -> Value {
        let (record, plan, sent) = match self.keeps_words_of(turn) {
            true => (turn.record.clone(), turn.plan.as_ref(), turn.sent_to_claude.as_slice()),
            false => (turn.record.without_words(), None, [].as_slice()),
        };
        let mut stored = json!(record);
        for (at, error) in record.calls.iter().enumerate().filter_map(|(at, call)| Some((at, call.error.as_ref()?))) {
            stored["calls"][at]["error"] = json!(error);
        }
        (stored["source"], stored["claude_error"]) = (json!(record.source), json!(record.claude_error));
        (stored["at"], stored["room"]) = (turn.record.at().to_string().into(), json!(turn.record.room));
        (stored["plan"], stored["sent_to_claude"]) = (json!(plan), json!(sent));
        stored
    }
}

fn shown(row: &Row) -> rusqlite::Result<Value> {
    let turn = row.get_ref(0)?.as_bytes().ok().and_then(|text| serde_json::from_slice::<Value>(text).ok());
    let turn = turn.ok_or_else(damaged::error)?;
    Ok(match row.get(1)? {
        true => {
            json!({"id": turn["id"], "outcome": null, "text": turn["text"], "area": turn["area"], "at": turn["at"]})
        }
        false => turn,
    })
}

/// Keeps the file's pages in use within `bytes` by dropping the oldest turns, but never the last one.
/// A tenth goes at once, so that the file is rarely rewritten.
fn trim(db: &Transaction, bytes: i64) -> rusqlite::Result<()> {
    let used = "SELECT (page_count - freelist_count) * page_size
        FROM pragma_page_count, pragma_freelist_count, pragma_page_size";
    let oldest = "DELETE FROM turns WHERE seq IN (
        SELECT seq FROM turns WHERE NOT running AND seq < (SELECT max(seq) FROM turns) ORDER BY seq LIMIT 10)";
    let used = || db.prepare_cached(used)?.query_row([], |row| row.get::<_, i64>(0));
    if used()? <= bytes {
        return Ok(());
    }
    while used()? > bytes - bytes / 10 && db.execute(oldest, [])? > 0 {}
    owe_a_scrub(db)
}
