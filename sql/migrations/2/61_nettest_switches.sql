-- The switches above a network test's nodes, as the test's own tasks saw them. Latencies are in
-- usec, and bandwidths in MiB/s per rank. The figures are NULL if there was only one leaf.
CREATE TABLE nettest_switch (
    run INTEGER NOT NULL REFERENCES nettest_run ON DELETE CASCADE,
    position INTEGER NOT NULL,
    name TEXT NOT NULL,
    height INTEGER NOT NULL,               -- 0 for a leaf
    nodes INTEGER,
    inside_latency REAL,                   -- between two nodes under it
    inside_bandwidth REAL,
    latency REAL,                          -- of one pair across its uplink, with its best partner
    bandwidth REAL,
    streams INTEGER,                       -- pairs that crossed it at once, each of which got
    full_bandwidth REAL,
    -- Where all switches of a height are marked, the test cannot tell whose fault it is.
    slow_latency INTEGER NOT NULL,
    slow_bandwidth INTEGER NOT NULL,       -- of one pair, or of all at once
    PRIMARY KEY (run, position)
) WITHOUT ROWID;

ALTER TABLE nettest_node ADD COLUMN leaf TEXT;
