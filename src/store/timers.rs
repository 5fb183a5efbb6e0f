//! The `timers` table.

use std::time::Duration;

use jiff::Timestamp;
use rusqlite::{Transaction, params};

use super::Store;
use crate::{error::Result, plan::Timer};

impl Store {
    pub(crate) async fn add_timer(&self, timer: Timer, now: Timestamp) -> Result<()> {
        let (due, left) = clock(&timer, now);
        let sql = "INSERT INTO timers (name, area, length_ms, due_ms, left_ms, room) VALUES (?, ?, ?, ?, ?, ?)";
        let area = timer.area.map(String::from);
        self.insert("timers", move |db| {
            db.execute(sql, params![timer.name, area, millis(timer.length), due, left, timer.room])
        })
        .await
    }

    /// The soonest first.
    pub(crate) async fn timers(&self, now: Timestamp) -> Result<Vec<Timer>> {
        self.transact(move |db| Ok(all(db, now)?.into_iter().map(|(timer, _)| timer).collect())).await
    }

    pub(crate) async fn update_timers(&self, timers: Vec<Timer>, now: Timestamp) -> Result<()> {
        let update = move |db: &Transaction| {
            timers.iter().try_for_each(|timer| {
                let (due, left) = clock(timer, now);
                db.execute("UPDATE timers SET due_ms = ?, left_ms = ? WHERE id = ?", params![due, left, timer.id])
                    .map(drop)
            })
        };
        self.transact(update).await
    }

    pub(crate) async fn remove_timers(&self, timers: Vec<Timer>) -> Result<Vec<Timer>> {
        self.transact(move |db| timers.iter().try_for_each(|timer| remove(db, timer)).map(|()| timers)).await
    }

    /// Removes the timers that have run out, and gives each with how long ago it did.
    pub(crate) async fn take_finished_timers(&self, now: Timestamp) -> Result<Vec<(Timer, Duration)>> {
        self.transact(move |db| {
            let mut timers = all(db, now)?;
            timers.retain(|(timer, _)| timer.left.is_zero() && !timer.paused);
            timers.iter().try_for_each(|(timer, _)| remove(db, timer)).map(|()| timers)
        })
        .await
    }
}

fn remove(db: &Transaction, timer: &Timer) -> rusqlite::Result<()> {
    db.execute("DELETE FROM timers WHERE id = ?", [timer.id]).map(drop)
}

fn all(db: &Transaction, now: Timestamp) -> rusqlite::Result<Vec<(Timer, Duration)>> {
    let sql = "SELECT id, name, area, length_ms, coalesce(left_ms, due_ms - ?) AS rest, due_ms IS NULL, room FROM timers ORDER BY rest";
    let duration = |ms: i64| Duration::from_millis(ms.max(0) as u64);
    let timer = |row: &rusqlite::Row| {
        let (area, left): (Option<String>, i64) = (row.get(2)?, row.get(4)?);
        let (id, name, length, paused) = (row.get(0)?, row.get(1)?, duration(row.get(3)?), row.get(5)?);
        let (area, room) = (area.map(Into::into), row.get(6)?);
        Ok((Timer { id, name, area, room, length, left: duration(left), paused }, duration(-left)))
    };
    db.prepare_cached(sql)?.query_map([now.as_millisecond()], timer)?.collect()
}

fn clock(timer: &Timer, now: Timestamp) -> (Option<i64>, Option<i64>) {
    let left = millis(timer.left);
    if timer.paused { (None, Some(left)) } else { (Some(now.as_millisecond() + left), None) }
}

fn millis(duration: Duration) -> i64 {
    duration.as_millis() as i64
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::store::{MIGRATIONS, database::FILE};

    #[tokio::test]
    async fn a_timer_from_before_there_were_rooms_still_runs_out() {
        let dir = tempfile::tempdir().unwrap();
        let old = "INSERT INTO timers VALUES (1, 'pasta', 'kitchen', 60000, 5000, NULL); PRAGMA user_version = 2;";
        let db = rusqlite::Connection::open(dir.path().join(FILE)).unwrap();
        db.execute_batch(&(MIGRATIONS[..2].concat() + old)).unwrap();
        let (store, at) = (Store::new(Ok(dir.path().into())), |second| Timestamp::from_second(second).unwrap());
        let old = store.timers(at(0)).await.unwrap().remove(0);
        store.add_timer(Timer { room: Some("hob".into()), ..old }, at(1)).await.unwrap();
        let finished = store.take_finished_timers(at(6)).await.unwrap();
        let places: Vec<_> = finished.into_iter().map(|(timer, _)| (timer.area, timer.room)).collect();
        assert_eq!(places, [(Some("kitchen".into()), None), (Some("kitchen".into()), Some("hob".into()))]);
    }
}
