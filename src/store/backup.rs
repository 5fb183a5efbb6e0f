//! The database's rows for a backup, as one line of JSON each. They are read at one moment, and hold up no turn.

use std::io::Write;

use rusqlite::Connection;
use serde_json::json;

use super::{Store, copy::by_column, database, open::BUSY_WAIT};
use crate::error::{Error, Result};

/// The other tables hold only what passes: an outage, devices to watch, a rewrite that is owed.
pub(super) const TABLES: [&str; 8] = ["lessons", "alarms", "timers", "jobs", "turns", "missed", "spending", "phrases"];

impl Store {
    /// Gives the version of the schema. It blocks, and expects [`Store::follow_clock`] to have opened the database.
    pub(crate) fn write_rows(&self, lines: &mut dyn Write) -> Result<u32> {
        let path = self.path(database::FILE)?;
        let explain = |cause| database::explain(&path, &cause);
        // A connection of its own, since turns wait for the shared one.
        let mut connection = Connection::open(&path).map_err(explain)?;
        connection.busy_timeout(BUSY_WAIT).map_err(explain)?;
        let db = connection.transaction().map_err(explain)?;
        for table in TABLES {
            let mut select = db.prepare(&format!("SELECT * FROM {table} ORDER BY rowid")).map_err(explain)?;
            for row in select.query_map([], by_column).map_err(explain)? {
                let line = format!("{}\n", json!([table, row.map_err(explain)?]));
                let unwritten = |cause| Error::new(format!("cannot make a backup: {cause}"), "erase some history");
                lines.write_all(line.as_bytes()).map_err(unwritten)?;
            }
        }
        db.pragma_query_value(None, "user_version", |row| row.get(0)).map_err(explain)
    }
}
