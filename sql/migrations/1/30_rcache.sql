-- UCX's registration caches. Figures per rank and series stay in the bundles.

CREATE TABLE rcache_state (
    id INTEGER PRIMARY KEY,                -- enum rcache_state
    name TEXT NOT NULL
);
INSERT INTO rcache_state VALUES
    (0, 'no cache'), (1, 'empty'), (2, 'unavailable'), (3, 'sampled'), (4, 'active');

-- A step in which no process used UCX has no row. The figures cover the caches that held
-- something, and are NULL if there were none.
CREATE TABLE step_rcache (
    step INTEGER PRIMARY KEY REFERENCES step ON DELETE CASCADE,
    state INTEGER NOT NULL,                -- the highest rcache_state of any cache
    ucx TEXT,                              -- its version; the first in text order, if they differ
    processes INTEGER NOT NULL,            -- that used UCX
    caches INTEGER NOT NULL,               -- that held something
    peak_regions INTEGER,                  -- of any one cache, since caches can hold the same memory
    peak_bytes INTEGER,
    peak_pinned INTEGER,                   -- bytes, of any one process
    hits INTEGER,                          -- sums
    misses INTEGER,
    evictions INTEGER,
    invalidations INTEGER,
    hits_approximate INTEGER NOT NULL,
    interval_ms INTEGER NOT NULL           -- the longest between points of a series; 0 without any
);

-- The worst case of each kind of trouble in a step, so that findings need open no bundle.
-- collector/store/rcache_trouble.h says what amount and reference are for each kind.
CREATE TABLE rcache_trouble (
    step INTEGER NOT NULL REFERENCES step ON DELETE CASCADE,
    kind TEXT NOT NULL,
    processes INTEGER NOT NULL,            -- that have it
    seconds REAL,                          -- what it cost them together
    rank INTEGER,                          -- the one with the highest amount, and its evidence
    cache TEXT,
    amount INTEGER NOT NULL,
    reference INTEGER,
    PRIMARY KEY (step, kind)
) WITHOUT ROWID;
