//! The database's tables, as the steps that bring any released file up to date.

/// Each entry takes the schema one version further. Released ones never change.
pub(super) const MIGRATIONS: [&str; 7] = [
    "
    CREATE TABLE timers (
        id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT, area TEXT, length_ms INTEGER NOT NULL,
        -- Exactly one is set: when a running timer ends, or what a paused one has left.
        due_ms INTEGER, left_ms INTEGER
    );
    CREATE TABLE jobs (
        id INTEGER PRIMARY KEY AUTOINCREMENT, due_ms INTEGER NOT NULL, plan TEXT NOT NULL, confirmed TEXT,
        claimed INTEGER NOT NULL DEFAULT 0
    );",
    "
    CREATE TABLE spending (day TEXT PRIMARY KEY, dollars REAL NOT NULL);
    CREATE TABLE outage (endpoint BLOB PRIMARY KEY, failures INTEGER NOT NULL, resting_until_ms INTEGER);
    CREATE TABLE phrases (
        language TEXT NOT NULL, english TEXT NOT NULL, translated TEXT NOT NULL, PRIMARY KEY (language, english)
    );",
    "ALTER TABLE timers ADD COLUMN room TEXT;",
    "
    CREATE TABLE turns (
        seq INTEGER PRIMARY KEY AUTOINCREMENT, id TEXT NOT NULL UNIQUE, at_ms INTEGER NOT NULL,
        running INTEGER NOT NULL, key BLOB, request BLOB, turn TEXT NOT NULL
    );
    CREATE INDEX turns_by_age ON turns (at_ms);
    CREATE INDEX running_turns ON turns (running) WHERE running;
    CREATE UNIQUE INDEX turns_by_key ON turns (key) WHERE key IS NOT NULL;
    CREATE TABLE missed (words TEXT PRIMARY KEY, text TEXT NOT NULL, at_ms INTEGER NOT NULL, times INTEGER NOT NULL);
    CREATE TABLE lessons (id INTEGER PRIMARY KEY AUTOINCREMENT, phrase TEXT NOT NULL, teaches TEXT NOT NULL);
    -- Has a row while deleted words may still be in the files.
    CREATE TABLE scrub_owed (id INTEGER PRIMARY KEY AUTOINCREMENT);",
    "
    -- `countdown` and `promise` are JSON.
    ALTER TABLE jobs ADD COLUMN countdown TEXT;
    ALTER TABLE jobs ADD COLUMN promise TEXT;
    ALTER TABLE timers ADD COLUMN countdown TEXT;
    ALTER TABLE timers ADD COLUMN device TEXT;
    ALTER TABLE timers ADD COLUMN unanswered INTEGER NOT NULL DEFAULT 0;",
    "
    ALTER TABLE timers ADD COLUMN on_device INTEGER NOT NULL DEFAULT 0;
    CREATE TABLE watches (id INTEGER PRIMARY KEY, at_ms INTEGER NOT NULL, watch TEXT NOT NULL);",
    "CREATE TABLE alarms (id INTEGER PRIMARY KEY AUTOINCREMENT, alarm TEXT NOT NULL);",
];
