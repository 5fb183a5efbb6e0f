-- The schema of release dc57322, which must never be edited, with model-written rows.
PRAGMA journal_mode = WAL;
PRAGMA user_version = 4;
CREATE TABLE timers (
    id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT, area TEXT, length_ms INTEGER NOT NULL,
    due_ms INTEGER, left_ms INTEGER, room TEXT
);
CREATE TABLE jobs (
    id INTEGER PRIMARY KEY AUTOINCREMENT, due_ms INTEGER NOT NULL, plan TEXT NOT NULL, confirmed TEXT,
    claimed INTEGER NOT NULL DEFAULT 0
);
CREATE TABLE spending (day TEXT PRIMARY KEY, dollars REAL NOT NULL);
CREATE TABLE outage (endpoint BLOB PRIMARY KEY, failures INTEGER NOT NULL, resting_until_ms INTEGER);
CREATE TABLE phrases (
    language TEXT NOT NULL, english TEXT NOT NULL, translated TEXT NOT NULL, PRIMARY KEY (language, english)
);
CREATE TABLE turns (
    seq INTEGER PRIMARY KEY AUTOINCREMENT, id TEXT NOT NULL UNIQUE, at_ms INTEGER NOT NULL,
    running INTEGER NOT NULL, key BLOB, request BLOB, turn TEXT NOT NULL
);
CREATE INDEX turns_by_age ON turns (at_ms);
CREATE INDEX running_turns ON turns (running) WHERE running;
CREATE UNIQUE INDEX turns_by_key ON turns (key) WHERE key IS NOT NULL;
CREATE TABLE missed (words TEXT PRIMARY KEY, text TEXT NOT NULL, at_ms INTEGER NOT NULL, times INTEGER NOT NULL);
CREATE TABLE lessons (id INTEGER PRIMARY KEY AUTOINCREMENT, phrase TEXT NOT NULL, teaches TEXT NOT NULL);
CREATE TABLE scrub_owed (id INTEGER PRIMARY KEY AUTOINCREMENT);

INSERT INTO timers VALUES
    (1, 'brisket', 'kitchen', 7200000, NULL, 600000, NULL),
    (2, NULL, 'kitchen', 7200000, (unixepoch() + 3600) * 1000, NULL, 'local');
INSERT INTO jobs VALUES
    (1, (unixepoch() + 3600) * 1000, '{"steps":[{"action":{"call":{"service":"light.turn_on","entities":["light.kitchen"],"data":{"brightness_pct":25}}},"conditions":[],"delay":null,"name":null,"after":[],"wants_result":false}]}', NULL, 0),
    (2, unixepoch() * 1000, '{"steps":[{"action":{"call":{"service":"lock.unlock","entities":["lock.front_door"],"data":{}}},"conditions":[],"delay":null,"name":null,"after":[],"wants_result":false}]}', 'lock.front_door', 0),
    (3, (unixepoch() + 7200) * 1000, '{"steps":[{"action":{"call":{"service":"lock.lock","entities":["lock.back_door"],"data":{}}},"conditions":[{"readings":[{"entity":"lock.back_door","attribute":null}],"test":{"is":"unlocked"},"quantifier":"any"}],"delay":null,"name":null,"after":[],"wants_result":false}]}', NULL, 0);
INSERT INTO lessons VALUES
    (1, 'old faithful', '{"entity":"light.floor_lamp"}'),
    (2, 'the galley', '{"area":"kitchen"}'),
    (3, 'rise and shine', '{"means":"turn on the coffee maker"}');
INSERT INTO missed VALUES ('walk the dog', 'Walk the dog', unixepoch() * 1000, 2);
INSERT INTO spending VALUES (date(), 0.25);
INSERT INTO phrases VALUES ('sv', 'Okay.', 'Okej.');
INSERT INTO turns VALUES (1, '01a000000000000000000001', unixepoch() * 1000, 0, NULL, NULL, '{"area":"Hall",
    "at":"2026-11-13T08:00:00Z","calls":[{"data":{},"entities":["light.porch"],"result":"verified",
    "service":"light.turn_on"}],"id":"01a000000000000000000001","outcome":"done","plan":"plan",
    "reply":"The porch light is on.","room":null,"sent_to_claude":[],"text":"porch light on",
    "timings_ms":{"execute":1,"total":9,"transcribe":0,"understand":8},"understood_by":"rules"}');
