-- Network tests, ours and imported ones. Latencies are in usec and bandwidths in MiB/s per rank.
-- Percentiles are of the slow tail, so for a bandwidth they lie below the median.

CREATE TABLE nettest_run (
    id INTEGER PRIMARY KEY,
    step INTEGER NOT NULL REFERENCES step ON DELETE CASCADE,
    number INTEGER NOT NULL,               -- from 1, within the step
    tool TEXT NOT NULL,                    -- mpiacct-nettest, gpcnet, ucx_perftest or ucxx
    tool_version TEXT,
    mode TEXT NOT NULL,                    -- isolated, load or pair
    start_time REAL,
    end_time REAL,
    seed INTEGER,
    nodes INTEGER,
    canaries INTEGER,
    ranks INTEGER,
    threads INTEGER,
    node_list TEXT,
    mpi_library TEXT,
    ucx_version TEXT,
    settings TEXT,                         -- what else two runs must share to compare
    problem TEXT,                          -- why it ended early
    verdict TEXT,                          -- sentences, one to a line
    typical_latency REAL,                  -- the medians of nettest_node's figures
    typical_bandwidth REAL
);
CREATE INDEX nettest_run_by_step ON nettest_run (step, number);

CREATE TABLE nettest_result (
    id INTEGER PRIMARY KEY,
    run INTEGER NOT NULL REFERENCES nettest_run ON DELETE CASCADE,
    test TEXT NOT NULL,
    size INTEGER,
    units TEXT NOT NULL,                   -- usec or MiB/s
    skipped TEXT,                          -- why figures are missing
    samples INTEGER,
    min REAL,
    avg REAL,
    median REAL,
    p99 REAL,
    p999 REAL,
    max REAL,
    worst_avg REAL,                        -- the mean of the slowest rank
    loaded_samples INTEGER,
    loaded_min REAL,
    loaded_avg REAL,
    loaded_median REAL,
    loaded_p99 REAL,
    loaded_p999 REAL,
    loaded_max REAL,
    loaded_worst_avg REAL,
    -- How many times worse under load, with 95% confidence intervals.
    impact_avg REAL,
    impact_avg_low REAL,
    impact_avg_high REAL,
    impact_p99 REAL,
    impact_p99_low REAL,
    impact_p99_high REAL,
    effect_avg TEXT,                       -- each impact in a word
    effect_p99 TEXT,
    -- Results of one series compare. A baseline is the median of the last few before this one.
    series INTEGER NOT NULL,
    baseline_runs INTEGER NOT NULL,
    baseline_avg REAL,
    baseline_loaded_avg REAL,
    regression REAL,                       -- how many times worse than a baseline, if clearly so
    -- The rest is for tests between two processes.
    message_usec REAL,
    message_bandwidth REAL,
    message_rate REAL,                     -- per second
    percentile REAL,
    percentile_usec REAL,                  -- a message's time at that percentile
    rcache_regions INTEGER,
    rcache_bytes INTEGER,
    rcache_misses INTEGER,
    rcache_evictions INTEGER
);
CREATE INDEX nettest_result_by_run ON nettest_result (run);
CREATE INDEX nettest_result_by_series ON nettest_result (series);

-- A congestor's own throughput: alone where result is NULL, else while that test ran.
CREATE TABLE nettest_congestor (
    run INTEGER NOT NULL REFERENCES nettest_run ON DELETE CASCADE,
    result INTEGER,
    congestor TEXT NOT NULL,               -- alltoall, incast, put-incast or get-broadcast
    size INTEGER,
    nodes INTEGER,
    skipped TEXT,
    samples INTEGER,
    min REAL,
    avg REAL,
    median REAL,
    p99 REAL,
    p999 REAL,
    max REAL,
    worst_avg REAL,
    canary_avg REAL,                       -- the test's figures in its turn, if they took turns
    canary_p99 REAL
);
CREATE INDEX nettest_congestor_by_run ON nettest_congestor (run);

-- Latency and bandwidth are medians over the node's partners in a survey of pairs.
CREATE TABLE nettest_node (
    run INTEGER NOT NULL REFERENCES nettest_run ON DELETE CASCADE,
    position INTEGER NOT NULL,
    name TEXT NOT NULL,
    canary INTEGER NOT NULL,
    latency REAL,
    bandwidth REAL,
    slow_latency INTEGER NOT NULL,         -- it stands out from the other nodes
    slow_bandwidth INTEGER NOT NULL,
    PRIMARY KEY (run, position)
) WITHOUT ROWID;

CREATE TABLE nettest_node_result (
    result INTEGER NOT NULL REFERENCES nettest_result ON DELETE CASCADE,
    position INTEGER NOT NULL,             -- in nettest_node
    avg REAL,
    p99 REAL,
    loaded_avg REAL,
    loaded_p99 REAL,
    PRIMARY KEY (result, position)
) WITHOUT ROWID;

-- The survey's worst pairs, the worst first.
CREATE TABLE nettest_pair (
    run INTEGER NOT NULL REFERENCES nettest_run ON DELETE CASCADE,
    place INTEGER NOT NULL,
    first_node TEXT NOT NULL,
    second_node TEXT NOT NULL,
    latency REAL,
    bandwidth REAL,
    PRIMARY KEY (run, place)
) WITHOUT ROWID;
