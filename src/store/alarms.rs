//! The `alarms` table: alarm clocks, reminders and repeating commands, each as JSON.

use rusqlite::{Transaction, params};

use super::{Store, jobs};
use crate::{
    error::Result,
    plan::{Alarm, AlarmBook, Job},
};

/// An alarm as it is stored, and what is to take its place.
pub(crate) type Swap = (Alarm, Option<Alarm>);

impl Store {
    pub(crate) async fn alarms(&self) -> Result<AlarmBook> {
        self.transact(read).await
    }

    /// No other process changes them meanwhile.
    pub(crate) async fn change_alarms<T: Send + 'static>(
        &self,
        change: impl FnOnce(&mut AlarmBook) -> T + Send + 'static,
    ) -> Result<T> {
        self.transact(move |db| change_in(db, change)).await
    }

    /// One that someone has changed meanwhile is left alone. The `due` commands become delayed ones in the same write.
    pub(crate) async fn swap_alarms(&self, swaps: Vec<Swap>, due: Vec<Job>) -> Result<()> {
        self.transact(move |db| {
            change_in(db, |book| swap(book, &swaps))?;
            due.iter().try_for_each(|job| jobs::renew(db, job))
        })
        .await
    }
}

pub(crate) fn swap(book: &mut AlarmBook, swaps: &[Swap]) {
    let swapped =
        |alarm: Alarm| swaps.iter().find(|(old, _)| *old == alarm).map_or(Some(alarm), |(_, new)| new.clone());
    book.alarms = std::mem::take(&mut book.alarms).into_iter().filter_map(swapped).collect();
}

pub(super) fn change_in<T>(db: &Transaction, change: impl FnOnce(&mut AlarmBook) -> T) -> rusqlite::Result<T> {
    let before = read(db)?;
    let mut book = before.clone();
    let result = change(&mut book);
    for gone in before.alarms.iter().filter(|old| book.alarms.iter().all(|alarm| alarm.id != old.id)) {
        db.execute("DELETE FROM alarms WHERE id = ?", [gone.id])?;
    }
    for alarm in book.alarms.iter().filter(|alarm| !before.alarms.contains(alarm)) {
        db.execute("REPLACE INTO alarms (id, alarm) VALUES (?, ?)", params![alarm.id, jobs::to_json(alarm)?])?;
    }
    Ok(result)
}

/// A row that cannot be read is left as it is.
fn read(db: &Transaction) -> rusqlite::Result<AlarmBook> {
    let mut select = db.prepare_cached("SELECT id, alarm FROM alarms ORDER BY id")?;
    let rows = select
        .query_map([], |row| Ok((row.get(0)?, row.get(1)?)))?
        .collect::<rusqlite::Result<Vec<(i64, String)>>>()?;
    let alarm = |(id, text): (i64, String)| {
        let mut alarm: Alarm = serde_json::from_str(&text).ok()?;
        alarm.id = id;
        Some(alarm)
    };
    let mut last_id =
        db.prepare_cached("SELECT coalesce(max(seq), 0) FROM main.sqlite_sequence WHERE name = 'alarms'")?;
    Ok(AlarmBook {
        alarms: rows.into_iter().filter_map(alarm).collect(),
        last_id: last_id.query_row([], |row| row.get(0))?,
    })
}

#[cfg(test)]
mod tests {
    use jiff::tz::TimeZone;

    use super::*;
    use crate::{
        clock::Now,
        store::{database::FILE, schema::MIGRATIONS},
    };

    /// A reminder for 7:30 on weekdays, and a command for 6 PM every day, as version 7 stores them.
    const ROWS: &str = r#"INSERT INTO alarms VALUES
        (4, '{"purpose":{"remind":{"words":"feed Biscuit","person":null}},"asker":{"area":"hall"},"elsewhere":null,
          "recurrence":{"repeat":{"weeks":{"days":31,"every":1}},"first":"1970-01-01T07:30:00","next":"1970-01-01T07:30:00",
          "last":null,"skipped":["1970-01-02"],"sun":null,"is_dated":false,"passed_ms":0},"ring":null,"touched":1}'),
        (5, '{"purpose":{"run":{"steps":[{"action":{"announce":"tea"}}]}},"asker":{},"elsewhere":null,
          "recurrence":{"repeat":{"days":1},"first":"1970-01-01T18:00:00","next":"1970-01-01T18:00:00",
          "last":null,"skipped":[],"sun":null,"is_dated":false,"passed_ms":0},"ring":null,"touched":2}');"#;

    fn store(dir: &tempfile::TempDir) -> Store {
        let db = rusqlite::Connection::open(dir.path().join(FILE)).unwrap();
        db.execute_batch(&format!("{} {ROWS} PRAGMA user_version = 7;", MIGRATIONS[..7].concat())).unwrap();
        Store::new(Ok(dir.path().into()))
    }

    #[tokio::test]
    async fn a_command_that_falls_due_again_takes_the_place_of_one_that_still_waits() {
        let dir = tempfile::tempdir().unwrap();
        let store = store(&dir);
        for hour in [18, 42] {
            let now = Now::made_up(hour * 3600, 0, "boot");
            let due = store.change_alarms(move |book| book.look(&now, &TimeZone::UTC)).await.unwrap();
            store.swap_alarms(Vec::new(), due).await.unwrap();
        }
        let jobs = store.all_jobs(Now::made_up(0, 0, "boot")).await.unwrap();
        assert_eq!(Vec::from_iter(jobs.iter().map(|job| job.due.as_second() / 3600)), [42]);
        let book = store.alarms().await.unwrap();
        assert_eq!(book.alarms[0].due(&TimeZone::UTC).unwrap().to_string(), "1970-01-05T07:30:00Z");
    }

    #[tokio::test]
    async fn a_reminder_that_is_over_leaves_no_word_on_the_disk_and_no_id_to_be_used_again() {
        let dir = tempfile::tempdir().unwrap();
        let store = store(&dir);
        let stale = store.alarms().await.unwrap().alarms.remove(0);
        store.change_alarms(|book| book.alarms.clear()).await.unwrap();
        store.swap_alarms(vec![(stale.clone(), Some(stale))], Vec::new()).await.unwrap();
        assert_eq!(store.alarms().await.unwrap(), AlarmBook { alarms: Vec::new(), last_id: 5 });
        for file in dir.path().read_dir().unwrap().flatten() {
            assert!(!String::from_utf8_lossy(&std::fs::read(file.path()).unwrap()).contains("Biscuit"), "{file:?}");
        }
    }
}
