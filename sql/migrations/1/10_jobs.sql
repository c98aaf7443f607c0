-- Jobs, their steps, and the bundle that each node sent for a step.
-- Times are seconds, since the epoch where they are moments. NULL is unknown.

CREATE TABLE job (
    id INTEGER PRIMARY KEY AUTOINCREMENT,  -- rises in the order of first recording
    origin TEXT NOT NULL,                  -- slurm, run or import
    cluster TEXT NOT NULL,                 -- '' outside Slurm
    job_id INTEGER NOT NULL,
    restart INTEGER NOT NULL,
    uid INTEGER NOT NULL,
    user TEXT,
    facts INTEGER NOT NULL,                -- from Slurm: 0 none yet, 1 while it ran, 2 final
    submit_time INTEGER,
    start_time INTEGER NOT NULL,           -- its first step's, while there are no facts
    end_time INTEGER,
    last_seen INTEGER NOT NULL,            -- end_time, or else the latest end of a step
    name TEXT,
    account TEXT,
    partition TEXT,
    qos TEXT,
    state TEXT,
    exit_code INTEGER,
    exit_signal INTEGER,
    nodes INTEGER,
    node_list TEXT,
    array_job_id INTEGER,
    array_task_id INTEGER,
    het_job_id INTEGER,
    het_offset INTEGER,
    recorded REAL NOT NULL,                -- when this row was made
    changed INTEGER NOT NULL               -- from change_counter, when it or a step last changed
);
CREATE INDEX job_by_id ON job (job_id, cluster);
CREATE INDEX job_by_user ON job (uid, last_seen);
CREATE INDEX job_by_time ON job (last_seen);
CREATE INDEX job_by_arrival ON job (uid);
CREATE INDEX job_running ON job (uid) WHERE facts = 1;
CREATE INDEX job_by_change ON job (changed);
CREATE INDEX job_by_array ON job (array_job_id) WHERE array_job_id IS NOT NULL;
CREATE INDEX job_by_het ON job (het_job_id) WHERE het_job_id IS NOT NULL;

CREATE TABLE change_counter (value INTEGER NOT NULL);
INSERT INTO change_counter VALUES (0);

-- The figures are sums over the step's ranks, and NULL in a step without any.
CREATE TABLE step (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    job INTEGER NOT NULL REFERENCES job ON DELETE CASCADE,
    step_id INTEGER NOT NULL,              -- -4 is extern, -5 batch, -6 interactive
    restart_hint INTEGER NOT NULL,
    name TEXT,
    app TEXT,
    parts INTEGER NOT NULL,                -- what --monitor asked for: enum monitor_part
    start_time REAL NOT NULL,
    end_time REAL,
    exit_code INTEGER,
    exit_signal INTEGER,
    nodes INTEGER,
    tasks INTEGER,
    nodes_loaded INTEGER NOT NULL DEFAULT 0,
    reason TEXT,                           -- why data is absent or incomplete
    incomplete INTEGER NOT NULL DEFAULT 0, -- a dump was lost or damaged
    detail_dropped INTEGER NOT NULL DEFAULT 0,
    ranks INTEGER NOT NULL DEFAULT 0,
    ranks_finalized INTEGER NOT NULL DEFAULT 0,
    wall_time REAL,
    mpi_time REAL,
    estimated_time REAL,                   -- the part of mpi_time that was sampled
    p2p_msgs INTEGER,
    p2p_bytes INTEGER,
    offnode_bytes INTEGER,
    coll_calls INTEGER,
    coll_bytes INTEGER,
    rma_bytes INTEGER
);
CREATE INDEX step_by_job ON step (job, step_id);

-- This row outlives its data, so that a late repeat of an upload still changes nothing.
CREATE TABLE bundle (
    id INTEGER PRIMARY KEY,
    step INTEGER NOT NULL REFERENCES step ON DELETE CASCADE,
    node TEXT NOT NULL,                    -- '' in an import
    start_ns INTEGER NOT NULL,
    UNIQUE (step, node)
);

-- Detail. The table-valued functions in collector/store/tables open it to SQL.
CREATE TABLE bundle_data (
    bundle INTEGER PRIMARY KEY REFERENCES bundle ON DELETE CASCADE,
    data BLOB NOT NULL
);
