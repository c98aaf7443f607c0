-- The bounds for each user: UserDetailPerDay and UserRunDirSize.

-- By how much a user's bundles made the database grow, on the last day on which any was stored.
CREATE TABLE user_growth (
    uid INTEGER PRIMARY KEY,
    day TEXT NOT NULL,                     -- 2026-01-31, in the server's time zone
    bytes INTEGER NOT NULL
);

-- Steps that met a bound on some node.
CREATE TABLE bounded_step (
    step INTEGER PRIMARY KEY REFERENCES step ON DELETE CASCADE,
    recorded INTEGER NOT NULL,
    by_detail INTEGER NOT NULL,
    by_run_dir INTEGER NOT NULL
);
CREATE INDEX bounded_by_time ON bounded_step (recorded);
