//! What must outlive a restart about Claude: the day's cost, an outage, and the phrases that it has translated.

use std::collections::HashMap;

use jiff::{Timestamp, civil::Date};
use rusqlite::{OptionalExtension, params};

use super::Store;
use crate::error::Result;

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(crate) struct Outage {
    /// In a row.
    pub(crate) failures: u32,
    pub(crate) resting_until: Option<Timestamp>,
}

impl Store {
    pub(crate) async fn spent(&self, day: Date) -> Result<f64> {
        let sql = "SELECT total(dollars) FROM spending WHERE day = ?";
        self.transact(move |db| db.query_row(sql, [day.to_string()], |row| row.get(0))).await
    }

    pub(crate) async fn spend(&self, day: Date, dollars: f64) -> Result<()> {
        self.transact(move |db| {
            db.execute("DELETE FROM spending WHERE day < date(?, '-31 days')", [day.to_string()])?;
            let sql = "INSERT INTO spending VALUES (?1, ?2) ON CONFLICT DO UPDATE SET dollars = dollars + ?2";
            db.execute(sql, params![day.to_string(), dollars]).map(drop)
        })
        .await
    }

    pub(crate) async fn outage(&self, endpoint: Vec<u8>) -> Result<Outage> {
        let read = |row: &rusqlite::Row| {
            let until = row.get::<_, Option<i64>>(1)?.and_then(|ms| Timestamp::from_millisecond(ms).ok());
            Ok(Outage { failures: row.get(0)?, resting_until: until })
        };
        let sql = "SELECT failures, resting_until_ms FROM outage WHERE endpoint = ?";
        self.transact(move |db| Ok(db.query_row(sql, [endpoint], read).optional()?.unwrap_or_default())).await
    }

    pub(crate) async fn set_outage(&self, endpoint: Vec<u8>, outage: Outage) -> Result<()> {
        self.transact(move |db| {
            db.execute("DELETE FROM outage", [])?;
            let values = params![endpoint, outage.failures, outage.resting_until.map(|at| at.as_millisecond())];
            db.execute("INSERT INTO outage VALUES (?, ?, ?)", values).map(drop)
        })
        .await
    }

    /// By their English.
    pub(crate) async fn phrases(&self, language: String) -> Result<HashMap<String, String>> {
        let sql = "SELECT english, translated FROM phrases WHERE language = ?";
        self.transact(move |db| db.prepare(sql)?.query_map([language], |row| Ok((row.get(0)?, row.get(1)?)))?.collect())
            .await
    }

    pub(crate) async fn set_phrases(&self, language: String, phrases: HashMap<String, String>) -> Result<()> {
        self.transact(move |db| {
            let mut insert = db.prepare("INSERT OR REPLACE INTO phrases VALUES (?, ?, ?)")?;
            phrases
                .iter()
                .try_for_each(|(english, translated)| insert.execute([&language, english, translated]).map(drop))
        })
        .await
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn cost_adds_up_by_day_across_processes() {
        let dir = tempfile::tempdir().unwrap();
        let (open, day) = (|| Store::new(Ok(dir.path().into())), |day| jiff::civil::date(2026, 12, day));
        open().spend(day(24), 0.25).await.unwrap();
        open().spend(day(24), 0.5).await.unwrap();
        assert_eq!((open().spent(day(24)).await.unwrap(), open().spent(day(25)).await.unwrap()), (0.75, 0.0));
    }
}
