//! Erasing and expiry, down to the files' bytes. `secure_delete` alone is not enough: the log holds old pages,
//! and a row that SQLite has moved leaves a copy behind. So the file is written afresh, and its log emptied.

use std::sync::atomic::Ordering;

use jiff::Timestamp;
use rusqlite::{Connection, Transaction};

use super::{Store, alarms, damaged, database, open::BUSY_WAIT};
use crate::{
    error::{Error, Result},
    files,
    plan::AlarmBook,
};

const HOUR_MS: i64 = 3_600_000;
/// Turns are deleted this many at a time, so that the log needs little room and other work gets its turn.
const BATCH: usize = 500;
/// The last press of the button that was obeyed. It is not in the database, which may start afresh.
const PRESS_FILE: &str = "cleared";

impl Store {
    /// Every turn, missed sentence and damaged copy. A running turn stays, without its words.
    pub(crate) async fn erase(&self) -> Result<()> {
        self.0.erased_ms.store(Timestamp::now().as_millisecond(), Ordering::SeqCst);
        let erased = self.erase_rows().await;
        // That may have found the file damaged, which makes it one of the copies.
        damaged::remove(&self.path(database::FILE)?, i64::MAX)?;
        erased.and(self.scrub().await)
    }

    async fn erase_rows(&self) -> Result<()> {
        let last = self.transact(|db| {
            db.execute_batch(
                r#"DELETE FROM missed;
                UPDATE turns SET turn = json_patch(turn, '{"text": "", "plan": null, "sent_to_claude": []}') WHERE running"#,
            )?;
            alarms::change_in(db, AlarmBook::forget_spent_words)?;
            db.query_row("SELECT coalesce(max(seq), 0) FROM turns", [], |row| row.get(0))
        });
        self.delete_turns("seq <= ? AND NOT running", last.await?).await
    }

    /// When this process last began to erase, or zero.
    pub(crate) fn erased_ms(&self) -> i64 {
        self.0.erased_ms.load(Ordering::SeqCst)
    }

    pub(crate) fn was_erased_since(&self, at: Timestamp) -> bool {
        at.as_millisecond() < self.erased_ms()
    }

    /// Erases, unless some process has obeyed this press already, and tells which. Zero stands for no press yet.
    pub(crate) async fn erase_for_press(&self, pressed_ms: i64) -> Result<bool> {
        let (path, press) = (self.path(PRESS_FILE)?, pressed_ms.to_string());
        let obeyed = files::read(&path, 1 << 20).ok().and_then(|bytes| String::from_utf8(bytes).ok());
        // A time that has lost digits is damaged too.
        let obeyed = obeyed.filter(|time| time == "0" || time.len() == press.len()).and_then(|time| time.parse().ok());
        if pressed_ms == 0 && !path.exists() {
            // Without it, the first press still erases all that came before it.
            let _ = files::replace(&path, b"0");
        }
        match obeyed {
            _ if pressed_ms == 0 || obeyed == Some(pressed_ms) => return Ok(false),
            Some(obeyed) if obeyed < pressed_ms => self.erase().await?,
            // This press may have been obeyed long ago, so what was said after it stays.
            _ => self.erase_until(pressed_ms, 0).await?,
        }
        files::replace(&path, press.as_bytes()).map(|()| true)
    }

    /// Once something is too old, all that would be within the hour goes with it, so the file is rarely rewritten.
    pub(crate) async fn expire(&self, now: Timestamp) -> Result<()> {
        let limit = now.as_millisecond() - i64::from(self.0.settings.keep_days.get()) * 24 * HOUR_MS;
        self.erase_until(limit, HOUR_MS).await
    }

    /// If anything is as old as `limit`, what is up to `slack_ms` younger goes too.
    async fn erase_until(&self, limit: i64, slack_ms: i64) -> Result<()> {
        damaged::remove(&self.path(database::FILE)?, limit)?;
        let any =
            "SELECT EXISTS (SELECT 1 FROM turns WHERE at_ms <= ?1) OR EXISTS (SELECT 1 FROM missed WHERE at_ms <= ?1)";
        if self.transact(move |db| db.prepare_cached(any)?.query_row([limit], |row| row.get(0))).await? {
            let missed = "DELETE FROM missed WHERE at_ms <= ?";
            self.transact(move |db| db.execute(missed, [limit + slack_ms]).and_then(|_| owe_a_scrub(db))).await?;
            self.delete_turns("at_ms <= ?", limit + slack_ms).await?;
        }
        self.scrub().await
    }

    async fn delete_turns(&self, filter: &'static str, value: i64) -> Result<()> {
        let delete = move |db: &Transaction| {
            owe_a_scrub(db)?;
            db.execute(
                &format!("DELETE FROM turns WHERE seq IN (SELECT seq FROM turns WHERE {filter} LIMIT {BATCH})"),
                [value],
            )
        };
        while self.transact(delete).await? == BATCH {}
        Ok(())
    }

    /// Does nothing unless one is owed. The debt is stored, so a crash or a busy file only puts it off.
    async fn scrub(&self) -> Result<()> {
        let rewrite = |db: &Connection| {
            let owed: Option<i64> = db.query_row("SELECT max(rowid) FROM scrub_owed", [], |row| row.get(0))?;
            let Some(owed) = owed else { return Ok(true) };
            db.execute_batch("VACUUM")?;
            let is_emptied = database::empty_log(db, BUSY_WAIT)?;
            Ok(is_emptied && db.execute("DELETE FROM scrub_owed WHERE rowid <= ?", [owed]).map(|_| true)?)
        };
        let done = self.with_database(move |database, path| database.maintain(path, rewrite));
        let held = || {
            Error::new("another program is reading the database, so erased words are still in its files", "close it")
        };
        done.await?.then_some(()).ok_or_else(held)
    }
}

pub(super) fn owe_a_scrub(db: &Transaction) -> rusqlite::Result<()> {
    db.execute_batch("DELETE FROM scrub_owed; INSERT INTO scrub_owed DEFAULT VALUES")
}
