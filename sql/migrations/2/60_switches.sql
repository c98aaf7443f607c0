-- Where Slurm's topology put each node when its step ran, and what crossed each switch's uplink.

-- A block of topology/block counts as a leaf switch. A switch that is moved gets a new row.
CREATE TABLE switch (
    id INTEGER PRIMARY KEY,
    cluster TEXT NOT NULL,
    parent INTEGER NOT NULL,               -- 0 at the top
    name TEXT NOT NULL,
    UNIQUE (cluster, parent, name)
);

-- The switches whose uplinks a leaf's traffic can take: itself, and those above it but the top.
CREATE TABLE leaf_uplink (
    leaf INTEGER NOT NULL,
    switch INTEGER NOT NULL,
    PRIMARY KEY (leaf, switch)
) WITHOUT ROWID;

-- No row if the node was under no switch, or if its release did not record that.
CREATE TABLE bundle_switch (
    bundle INTEGER PRIMARY KEY REFERENCES bundle ON DELETE CASCADE,
    leaf INTEGER NOT NULL
);

-- A step that had nodes on both sides of a switch's uplink. The row is made when the last node of
-- a world is loaded, and a world that spans steps goes to the one that has most of its nodes.
CREATE TABLE step_uplink (
    step INTEGER NOT NULL REFERENCES step ON DELETE CASCADE,
    switch INTEGER NOT NULL,
    start_time REAL NOT NULL,
    end_time REAL NOT NULL,
    length_class INTEGER NOT NULL,         -- the least of view "length_class" that it fits
    bytes REAL,                            -- through the uplink, both ways
    guessed_bytes REAL,                    -- the part of those whose destination is not recorded
    node_bytes REAL,                       -- what its mean node sent to other nodes
    PRIMARY KEY (step, switch)
) WITHOUT ROWID;
-- What overlaps a moment began at most its class's length before it. So a search for overlaps is
-- one short range of this index for each class, however long the history is.
CREATE INDEX step_uplink_by_time ON step_uplink (switch, length_class, start_time, end_time);

CREATE VIEW length_class (seconds) AS
VALUES (8), (64), (512), (4096), (32768), (262144), (2097152), (1099511627776);

-- As table "usage_library", for runs of several nodes.
CREATE TABLE usage_switch (
    span TEXT NOT NULL,
    period TEXT NOT NULL,
    uid INTEGER NOT NULL,
    switch INTEGER NOT NULL,
    runs INTEGER NOT NULL,                 -- that had nodes under it
    spanning_runs INTEGER NOT NULL,        -- those that had others too
    unknown_runs INTEGER NOT NULL,         -- those of them whose bytes are not known
    out_bytes REAL NOT NULL,
    in_bytes REAL NOT NULL,
    guessed_bytes REAL NOT NULL,           -- of both ways
    PRIMARY KEY (span, period, uid, switch)
) WITHOUT ROWID;
