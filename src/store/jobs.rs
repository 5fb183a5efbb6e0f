//! The `jobs` table: delayed commands. A job is claimed while it is sent, so one that is found claimed at a start may
//! or may not have happened.

use std::{fs::File, path::PathBuf};

use jiff::Timestamp;
use rusqlite::{Row, Transaction, params};
use serde::{Serialize, de::DeserializeOwned};

use super::Store;
use crate::{
    clock::{Countdown, Now},
    error::Result,
    home::EntityId,
    plan::{Job, Plan, Stored, under_way},
};

/// What has become of a job, or of a part of it.
#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Progress {
    /// It waits again, and no longer for these.
    Without(Vec<EntityId>),
    /// It waits again, and only this is left of it.
    Rest(Plan),
    Over,
}

impl Progress {
    /// `None` if nothing is left.
    pub(crate) fn applied_to(&self, job: &Job) -> Option<Job> {
        let left = match self {
            Self::Without(entities) => job.only(|id| !entities.contains(id)),
            Self::Rest(plan) => Job { plan: plan.clone(), ..job.clone() },
            Self::Over => return None,
        };
        (!left.plan.steps.is_empty()).then_some(Job { claimed: false, ..left })
    }
}

impl Store {
    /// Gives its id.
    pub(crate) async fn add_job(&self, job: Job) -> Result<i64> {
        self.insert("jobs", move |db| write(db, None, &job)).await
    }

    /// Those that are being sent too, the soonest first.
    pub(crate) async fn all_jobs(&self, now: Now) -> Result<Vec<Job>> {
        let store = self.clone();
        self.transact(move |db| {
            let mut jobs = select(db, &now)?;
            for job in jobs.iter_mut().filter(|job| job.due <= now.wall) {
                job.claimed |= store.claim_file(job.id).is_ok_and(|file| file.exists());
            }
            Ok(jobs)
        })
        .await
    }

    /// Those that are waiting, the soonest first.
    pub(crate) async fn jobs(&self) -> Result<Vec<Job>> {
        Ok(self.all_jobs(crate::clock::now()).await?.into_iter().filter(|job| !job.claimed).collect())
    }

    /// Puts `end` in the place of the job with its id, and ends the spans that `started` were in before. Gives those.
    /// `own` are the jobs of the same plan.
    pub(crate) async fn begin_span(&self, end: Job, started: Vec<EntityId>, own: Vec<i64>) -> Result<Vec<Job>> {
        self.transact(move |db| {
            let now = crate::clock::now();
            let (own, others): (Vec<_>, Vec<_>) = select(db, &now)?.into_iter().partition(|job| own.contains(&job.id));
            if !own.iter().any(|job| job.id == end.id) {
                return Ok(Vec::new());
            }
            write(db, Some(end.id), &end)?;
            let replaced = under_way(&others, &started, now.wall);
            for job in others.iter().filter(|job| replaced.iter().any(|part| part.id == job.id)) {
                note(db, job, &Progress::Without(started.clone()))?;
            }
            Ok(replaced)
        })
        .await
    }

    /// Gives those that were cancelled in time.
    pub(crate) async fn cancel_jobs(&self, jobs: Vec<Job>) -> Result<Vec<Job>> {
        self.transact(move |db| {
            let mut cancelled = Vec::new();
            for job in jobs {
                if db.execute("DELETE FROM jobs WHERE id = ? AND NOT claimed", [job.id])? > 0 {
                    cancelled.push(job);
                }
            }
            Ok(cancelled)
        })
        .await
    }

    /// Cancels a job if it is still waiting, and then brings back what it replaced.
    pub(crate) async fn withdraw_job(&self, stored: Stored) -> Result<Option<Job>> {
        self.transact(move |db| {
            let job = select(db, &crate::clock::now())?.into_iter().find(|job| job.id == stored.job && !job.claimed);
            if let Some(job) = &job {
                note(db, job, &Progress::Over)?;
                stored.replaced.iter().try_for_each(|earlier| write(db, None, earlier).map(drop))?;
            }
            Ok(job)
        })
        .await
    }

    /// `false` if it has been cancelled.
    pub(crate) async fn claim_job(&self, id: i64) -> Result<bool> {
        let claim = self.transact(move |db| Ok(db.execute("UPDATE jobs SET claimed = 1 WHERE id = ?", [id])? > 0));
        claim.await.or_else(|error| File::create(self.claim_file(id)?).map(|_| true).map_err(|_| error))
    }

    pub(crate) async fn note_progress(&self, news: Vec<(i64, Progress)>) -> Result<()> {
        let files: Vec<_> = news.iter().filter_map(|(id, _)| self.claim_file(*id).ok()).collect();
        let noted = self.transact(move |db| {
            for (id, progress) in &news {
                let jobs = select(db, &crate::clock::now())?;
                jobs.iter().filter(|job| job.id == *id).try_for_each(|job| note(db, job, progress))?;
            }
            Ok(())
        });
        // Most jobs have none.
        noted.await.map(|()| files.into_iter().for_each(|file| drop(std::fs::remove_file(file))))
    }

    /// Stands in for a claim that the database could not take. It is empty, so a full disk still has room for it.
    fn claim_file(&self, id: i64) -> Result<PathBuf> {
        self.path(&format!("job-{id}.claimed"))
    }

    /// After the clock has stepped: stores each due time by the new clock, which is all that a reboot leaves to go by.
    pub(crate) async fn follow_clock(&self, now: Now) -> Result<()> {
        self.transact(move |db| {
            for table in ["jobs", "timers"] {
                let sql = format!("SELECT id, due_ms, countdown FROM {table} WHERE due_ms IS NOT NULL");
                let read = |row: &Row| Ok((row.get::<_, i64>(0)?, row.get::<_, i64>(1)?, due(row, 1, &now)?));
                let rows = db.prepare(&sql)?.query_map([], read)?.collect::<rusqlite::Result<Vec<_>>>()?;
                for (id, stored_ms, (due_ms, countdown)) in rows {
                    if countdown.as_ref().is_some_and(|countdown| countdown.is_of(&now))
                        && stored_ms.abs_diff(due_ms) > 500
                    {
                        let sql = format!("UPDATE {table} SET due_ms = ?, countdown = ? WHERE id = ?");
                        db.execute(&sql, params![due_ms, to_json(&countdown)?, id])?;
                    }
                }
            }
            Ok(())
        })
        .await
    }
}

fn note(db: &Transaction, job: &Job, progress: &Progress) -> rusqlite::Result<()> {
    match progress.applied_to(job) {
        Some(left) => write(db, Some(job.id), &left).map(drop),
        None => db.execute("DELETE FROM jobs WHERE id = ?", [job.id]).map(drop),
    }
}

/// Adds a repeating command's next time, in the place of any earlier one that still waits.
pub(super) fn renew(db: &Transaction, job: &Job) -> rusqlite::Result<()> {
    let sql = "DELETE FROM jobs WHERE plan = ? AND promise = ? AND NOT claimed";
    db.execute(sql, params![to_json(&job.plan)?, to_json(&job.promise)?])?;
    write(db, None, job).map(drop)
}

fn write(db: &Transaction, id: Option<i64>, job: &Job) -> rusqlite::Result<usize> {
    let (plan, confirmed) = (to_json(&job.plan)?, job.confirmed.clone().map(String::from));
    db.execute(
        "REPLACE INTO jobs (id, due_ms, countdown, plan, confirmed, promise) VALUES (?, ?, ?, ?, ?, ?)",
        params![id, job.due.as_millisecond(), to_json(&job.countdown)?, plan, confirmed, to_json(&job.promise)?],
    )
}

fn select(db: &Transaction, now: &Now) -> rusqlite::Result<Vec<Job>> {
    let job = |row: &Row| {
        let (due_ms, countdown) = due(row, 1, now)?;
        Ok(Job {
            id: row.get(0)?,
            due: Timestamp::from_millisecond(due_ms).unwrap_or_default(),
            countdown,
            // An unreadable plan becomes an empty one, which is reported when it is due.
            plan: from_json(row, 3)?,
            confirmed: row.get::<_, Option<String>>(4)?.map(EntityId::from),
            claimed: row.get(5)?,
            promise: from_json(row, 6)?,
        })
    };
    let sql = "SELECT id, due_ms, countdown, plan, confirmed, claimed, promise FROM jobs";
    let mut jobs = db.prepare_cached(sql)?.query_map([], job)?.collect::<rusqlite::Result<Vec<_>>>()?;
    jobs.sort_by_key(|job| (job.due, job.id));
    Ok(jobs)
}

/// Reads a `due_ms` and the `countdown` that follows it, by the clock as it is now.
pub(super) fn due(row: &Row, column: usize, now: &Now) -> rusqlite::Result<(i64, Option<Countdown>)> {
    let mut due_ms = row.get::<_, Option<i64>>(column)?.unwrap_or_default();
    let mut countdown: Option<Countdown> = from_json(row, column + 1)?;
    countdown.iter_mut().for_each(|countdown| countdown.follow(&mut due_ms, now));
    Ok((due_ms, countdown))
}

pub(super) fn to_json(value: &impl Serialize) -> rusqlite::Result<String> {
    serde_json::to_string(value).map_err(|cause| rusqlite::Error::ToSqlConversionFailure(cause.into()))
}

fn from_json<T: DeserializeOwned + Default>(row: &Row, column: usize) -> rusqlite::Result<T> {
    Ok(row.get::<_, Option<String>>(column)?.and_then(|text| serde_json::from_str(&text).ok()).unwrap_or_default())
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;
    use crate::plan::{Action, Call, Promise};

    const TEN_MINUTES: Duration = Duration::from_secs(600);

    /// The end of ten minutes that begin `now`.
    fn off(entities: &[&str], now: Now) -> Job {
        let call = Call {
            entities: entities.iter().map(|&id| id.into()).collect(),
            ..Call::on(&"light.a".into(), "turn_off")
        };
        Job {
            due: now.wall + TEN_MINUTES,
            countdown: now.countdown(TEN_MINUTES),
            plan: Plan::of([Action::Call(call)]),
            promise: Promise { span: Some(TEN_MINUTES + Duration::from_secs(1)), ..Promise::default() },
            ..Job::default()
        }
    }

    #[tokio::test]
    async fn a_claimed_job_cannot_be_cancelled_and_outlives_its_process() {
        let dir = tempfile::tempdir().unwrap();
        let (open, now) = (|| Store::new(Ok(dir.path().into())), Now::made_up(0, 0, "boot"));
        let job = Job { id: open().add_job(off(&["light.a"], now)).await.unwrap(), ..off(&["light.a"], now) };
        assert!(open().claim_job(job.id).await.unwrap());
        assert_eq!(open().cancel_jobs(vec![job.clone()]).await.unwrap(), []);
        assert_eq!(open().all_jobs(now).await.unwrap(), [Job { claimed: true, ..job.clone() }]);
        open().note_progress(vec![(job.id, Progress::Without(Vec::new()))]).await.unwrap();
        assert_eq!(open().cancel_jobs(vec![job.clone()]).await.unwrap().len(), 1);
        assert!(!open().claim_job(job.id).await.unwrap());
    }

    #[tokio::test]
    async fn a_step_of_the_clock_is_remembered_through_a_reboot() {
        let dir = tempfile::tempdir().unwrap();
        let store = Store::new(Ok(dir.path().into()));
        store.add_job(off(&["light.a"], Now::made_up(1000, 50, "first"))).await.unwrap();
        store.follow_clock(Now::made_up(90_010, 60, "first")).await.unwrap();
        assert_eq!(store.all_jobs(Now::made_up(90_100, 20, "second")).await.unwrap()[0].due.as_second(), 90_600);
    }

    #[tokio::test]
    async fn a_span_replaces_another_for_its_own_devices_until_it_is_undone() {
        let dir = tempfile::tempdir().unwrap();
        let (store, now) = (Store::new(Ok(dir.path().into())), crate::clock::now());
        let waiting = async || {
            let mut entities: Vec<_> = store.jobs().await.unwrap().iter().map(|job| (job.id, job.entities())).collect();
            entities.sort();
            entities.iter().map(|(id, all)| format!("{id}{}", all[0].object())).collect::<Vec<_>>().join(" ")
        };
        store.add_job(off(&["light.a", "light.b"], now)).await.unwrap();
        store.add_job(Job { promise: Promise::default(), ..off(&["light.a"], now) }).await.unwrap();
        let job = store.add_job(off(&["light.a"], now)).await.unwrap();
        let end = Job { id: job, ..off(&["light.a"], now) };
        let replaced = store.begin_span(end, vec!["light.a".into()], vec![job]).await.unwrap();
        assert_eq!(waiting().await, "1b 2a 3a");
        store.withdraw_job(Stored { job, replaced }).await.unwrap().unwrap();
        assert_eq!(waiting().await, "1b 2a 4a");
    }

    #[test]
    fn a_plan_stored_by_version_1_opens() {
        let text = r#"{"steps":[{"action":{"call":{"service":"light.turn_on","entities":["light.a"],"data":{"brightness_pct":5}}},
            "conditions":[{"readings":[{"entity":"sensor.t","attribute":null}],"test":{"above":20.0},"quantifier":"any"}],"delay":null},
            {"action":{"announce":"Dinner"},"conditions":[],"delay":null}]}"#;
        let plan: Plan = serde_json::from_str(text).unwrap();
        assert_eq!(plan.calls().next().unwrap().number("brightness_pct"), Some(5.0));
        assert_eq!(plan.steps[0].conditions[0].test, crate::plan::Test::Above(20.0));
        assert_eq!(plan.steps[1].action, Action::Announce("Dinner".into()));
    }
}
