//! The `timers` table. One that has run out stays until someone has heard it.

use std::time::Duration;

use rusqlite::{Row, Transaction, params};

use super::{
    Store,
    jobs::{due, to_json},
};
use crate::{clock::Now, error::Result, plan::Timer};

/// What has become of a timer that has run out.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Fate {
    /// Its name is not to be kept.
    Nameless,
    Unanswered,
    Heard,
}

impl Store {
    pub(crate) async fn add_timer(&self, timer: Timer, now: Now) -> Result<()> {
        let added = self.insert("timers", move |db| {
            let area = timer.area.clone().map(String::from);
            db.execute(
                "INSERT INTO timers (name, area, length_ms, room, device, on_device) VALUES (?, ?, ?, ?, ?, ?)",
                params![timer.name, area, millis(timer.length), timer.room, timer.device, timer.on_device],
            )?;
            wind(db, &Timer { id: db.last_insert_rowid(), ..timer }, &now)
        });
        added.await.map(drop)
    }

    /// Those that the bridge keeps, the soonest first.
    pub(crate) async fn timers(&self, now: Now) -> Result<Vec<Timer>> {
        Ok(self.transact(move |db| all(db, &now)).await?.into_iter().filter(|timer| !timer.on_device).collect())
    }

    /// The spare copies of those that Home Assistant keeps for a device, and would lose in a restart.
    pub(crate) async fn spare_timers(&self, now: Now) -> Result<Vec<Timer>> {
        Ok(self.transact(move |db| all(db, &now)).await?.into_iter().filter(|timer| timer.on_device).collect())
    }

    /// Makes a spare copy one of the bridge's own timers.
    pub(crate) async fn take_over_timer(&self, id: i64) -> Result<()> {
        self.transact(move |db| db.execute("UPDATE timers SET on_device = 0 WHERE id = ?", [id]).map(drop)).await
    }

    pub(crate) async fn update_timers(&self, timers: Vec<Timer>, now: Now) -> Result<()> {
        self.transact(move |db| timers.iter().try_for_each(|timer| wind(db, timer, &now).map(drop))).await
    }

    pub(crate) async fn remove_timers(&self, timers: Vec<Timer>) -> Result<Vec<Timer>> {
        let remove = |db: &Transaction, timer: &Timer| db.execute(Fate::Heard.sql(), [timer.id]).map(drop);
        self.transact(move |db| timers.iter().try_for_each(|timer| remove(db, timer)).map(|()| timers)).await
    }

    /// One that has been given more time meanwhile is left alone.
    pub(crate) async fn note_fates(&self, fates: Vec<(i64, Fate)>, now: Now) -> Result<()> {
        self.transact(move |db| {
            let finished: Vec<_> =
                all(db, &now)?.into_iter().filter(Timer::is_finished).map(|timer| timer.id).collect();
            let mut fates = fates.iter().filter(|(id, _)| finished.contains(id));
            fates.try_for_each(|(id, fate)| db.execute(fate.sql(), [id]).map(drop))
        })
        .await
    }
}

impl Fate {
    fn sql(self) -> &'static str {
        match self {
            Self::Nameless => "UPDATE timers SET name = NULL WHERE id = ?",
            Self::Unanswered => "UPDATE timers SET unanswered = 1 WHERE id = ?",
            Self::Heard => "DELETE FROM timers WHERE id = ?",
        }
    }
}

fn all(db: &Transaction, now: &Now) -> rusqlite::Result<Vec<Timer>> {
    let sql = "SELECT id, name, area, length_ms, left_ms, due_ms, countdown, room, device, unanswered, on_device
        FROM timers";
    let duration = |ms: i64| Duration::from_millis(ms.max(0) as u64);
    let timer = |row: &Row| {
        let paused_with: Option<i64> = row.get(4)?;
        let left = paused_with.unwrap_or(due(row, 5, now)?.0 - now.wall.as_millisecond());
        Ok(Timer {
            id: row.get(0)?,
            name: row.get(1)?,
            area: row.get::<_, Option<String>>(2)?.map(Into::into),
            room: row.get(7)?,
            device: row.get(8)?,
            length: duration(row.get(3)?),
            left: duration(left),
            paused: paused_with.is_some(),
            over: duration(-left),
            unanswered: row.get(9)?,
            on_device: row.get(10)?,
        })
    };
    let mut timers = db.prepare_cached(sql)?.query_map([], timer)?.collect::<rusqlite::Result<Vec<_>>>()?;
    timers.sort_by_key(|timer| timer.left);
    Ok(timers)
}

/// Stores what a timer has left.
fn wind(db: &Transaction, timer: &Timer, now: &Now) -> rusqlite::Result<usize> {
    let (left, runs) = (millis(timer.left), !timer.paused);
    let (due, countdown) = (runs.then(|| now.wall.as_millisecond() + left), now.countdown(timer.left).filter(|_| runs));
    db.execute(
        "UPDATE timers SET due_ms = ?, countdown = ?, left_ms = ?, unanswered = 0 WHERE id = ?",
        params![due, to_json(&countdown)?, timer.paused.then_some(left), timer.id],
    )
}

fn millis(duration: Duration) -> i64 {
    duration.as_millis() as i64
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::store::{database::FILE, schema::MIGRATIONS};

    #[tokio::test]
    async fn a_timer_from_before_there_were_rooms_still_runs_out() {
        let dir = tempfile::tempdir().unwrap();
        let old = "INSERT INTO timers VALUES (1, 'pasta', 'kitchen', 60000, 5000, NULL); PRAGMA user_version = 2;";
        let db = rusqlite::Connection::open(dir.path().join(FILE)).unwrap();
        db.execute_batch(&(MIGRATIONS[..2].concat() + old)).unwrap();
        let (store, at) = (Store::new(Ok(dir.path().into())), |second| Now::made_up(second, second as u64, "boot"));
        let old = store.timers(at(0)).await.unwrap().remove(0);
        store.add_timer(Timer { room: Some("hob".into()), ..old }, at(1)).await.unwrap();
        let finished = store.timers(at(6)).await.unwrap().into_iter().filter(Timer::is_finished);
        let places: Vec<_> = finished.map(|timer| (timer.area, timer.room)).collect();
        assert_eq!(places, [(Some("kitchen".into()), None), (Some("kitchen".into()), Some("hob".into()))]);
    }

    #[tokio::test]
    async fn a_timer_counts_through_a_step_of_the_clock_and_goes_only_once_it_has_run_out() {
        let dir = tempfile::tempdir().unwrap();
        let (store, length) = (Store::new(Ok(dir.path().into())), Duration::from_secs(240));
        store.add_timer(Timer { length, left: length, ..Timer::default() }, Now::made_up(5000, 0, "a")).await.unwrap();
        let (ahead, behind) = (Now::made_up(99_000, 60, "a"), Now::made_up(10, 241, "a"));
        store.note_fates(vec![(1, Fate::Heard)], ahead).await.unwrap();
        assert_eq!(store.timers(ahead).await.unwrap()[0].left.as_secs(), 180);
        assert!(store.timers(behind).await.unwrap()[0].is_finished());
        store.note_fates(vec![(1, Fate::Heard)], behind).await.unwrap();
        assert_eq!(store.timers(behind).await.unwrap(), []);
    }
}
