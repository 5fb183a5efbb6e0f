//! The `jobs` table: delayed commands. A job is claimed before it is sent and deleted after,
//! so one that is found claimed at a start may or may not have happened.

use jiff::Timestamp;
use rusqlite::{Params, Transaction, params};

use super::Store;
use crate::{
    error::Result,
    home::EntityId,
    plan::{Job, Plan},
};

impl Store {
    pub(crate) async fn add_job(&self, due: Timestamp, plan: Plan, confirmed: Option<EntityId>) -> Result<()> {
        self.insert("jobs", move |db| {
            let plan = serde_json::to_string(&plan).map_err(|e| rusqlite::Error::ToSqlConversionFailure(e.into()))?;
            let values = params![due.as_millisecond(), plan, confirmed.map(String::from)];
            db.execute("INSERT INTO jobs (due_ms, plan, confirmed) VALUES (?, ?, ?)", values)
        })
        .await
    }

    /// Those still waiting, the soonest first.
    pub(crate) async fn jobs(&self) -> Result<Vec<Job>> {
        self.transact(|db| select(db, "NOT claimed", [])).await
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

    pub(crate) async fn claim_job(&self, due_by: Timestamp) -> Result<Option<Job>> {
        self.transact(move |db| {
            let job = select(db, "NOT claimed AND due_ms <= ?", [due_by.as_millisecond()])?.into_iter().next();
            job.iter()
                .try_for_each(|job| db.execute("UPDATE jobs SET claimed = 1 WHERE id = ?", [job.id]).map(drop))?;
            Ok(job)
        })
        .await
    }

    pub(crate) async fn claimed_jobs(&self) -> Result<Vec<Job>> {
        self.transact(|db| select(db, "claimed", [])).await
    }

    pub(crate) async fn release_job(&self, id: i64) -> Result<()> {
        self.transact(move |db| db.execute("UPDATE jobs SET claimed = 0 WHERE id = ?", [id]).map(drop)).await
    }

    pub(crate) async fn finish_job(&self, id: i64) -> Result<()> {
        self.transact(move |db| db.execute("DELETE FROM jobs WHERE id = ?", [id]).map(drop)).await
    }
}

fn select(db: &Transaction, filter: &'static str, values: impl Params) -> rusqlite::Result<Vec<Job>> {
    let job = |row: &rusqlite::Row| {
        Ok(Job {
            id: row.get(0)?,
            due: Timestamp::from_millisecond(row.get(1)?).unwrap_or_default(),
            // An unreadable plan becomes an empty one, which is reported when it is due.
            plan: serde_json::from_str(&row.get::<_, String>(2)?).unwrap_or_default(),
            confirmed: row.get::<_, Option<String>>(3)?.map(EntityId::from),
        })
    };
    let sql = format!("SELECT id, due_ms, plan, confirmed FROM jobs WHERE {filter} ORDER BY due_ms, id");
    db.prepare_cached(&sql)?.query_map(values, job)?.collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::plan::{Action, Call};

    #[tokio::test]
    async fn a_job_is_claimed_once_and_outlives_its_process() {
        let dir = tempfile::tempdir().unwrap();
        let open = || Store::new(Ok(dir.path().into()));
        let at = |second| Timestamp::from_second(second).unwrap();
        let plan = Plan::of([Action::Call(Call::on(&"light.porch".into(), "turn_off"))]);
        open().add_job(at(600), plan.clone(), None).await.unwrap();

        assert_eq!(open().claim_job(at(599)).await.unwrap(), None);
        let job = open().claim_job(at(600)).await.unwrap().unwrap();
        assert_eq!(job.plan, plan);
        assert_eq!(open().claim_job(at(601)).await.unwrap(), None);
        assert_eq!(open().cancel_jobs(vec![job.clone()]).await.unwrap(), []);
        assert_eq!(open().claimed_jobs().await.unwrap(), [job]);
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
