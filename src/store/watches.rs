//! The `watches` table, through which a process that is about to exit leaves its devices for `run` to watch.

use serde::{Serialize, de::DeserializeOwned};

use super::{Store, jobs::to_json};
use crate::error::Result;

/// By then, what a device has done says nothing about the command.
const KEPT_MS: i64 = 10_000;

impl Store {
    pub(crate) async fn leave_watch(&self, watch: impl Serialize + Send + 'static) -> Result<()> {
        let store = self.clone();
        self.transact(move |db| {
            store.check_space()?;
            let row = (crate::clock::now().wall.as_millisecond(), to_json(&watch)?);
            db.execute("INSERT INTO watches (at_ms, watch) VALUES (?, ?)", row).map(drop)
        })
        .await
    }

    pub(crate) async fn take_watches<T: DeserializeOwned + Send + 'static>(&self) -> Result<Vec<T>> {
        self.transact(|db| {
            let mut select = db.prepare_cached("SELECT at_ms, watch FROM watches ORDER BY id")?;
            let rows = select.query_map([], |row| Ok((row.get::<_, i64>(0)?, row.get::<_, String>(1)?)))?;
            let rows = rows.collect::<rusqlite::Result<Vec<_>>>()?;
            if !rows.is_empty() {
                db.execute("DELETE FROM watches", [])?;
            }
            let now_ms = crate::clock::now().wall.as_millisecond();
            let fresh = rows.iter().filter(|(at_ms, _)| now_ms - at_ms < KEPT_MS);
            Ok(fresh.filter_map(|(_, watch)| serde_json::from_str(watch).ok()).collect())
        })
        .await
    }
}
