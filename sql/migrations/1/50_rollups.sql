-- Sums by day and by month, which outlive the jobs that they count.
--
-- A period is a local date, 2026-03-14, in the span 'day', and 2026-03 in the span 'month'.
-- Every figure is an integer, so that taking a job out again is exact. A site's bytes can pass
-- 2^63, so each total is gigabytes (_gb, 10^9) plus a rest that may itself exceed a gigabyte.

CREATE TABLE span (name TEXT PRIMARY KEY, length INTEGER NOT NULL) WITHOUT ROWID;
INSERT INTO span VALUES ('day', 10), ('month', 7);

-- '' is unknown.
CREATE TABLE usage_group (
    id INTEGER PRIMARY KEY,
    cluster TEXT NOT NULL,
    uid INTEGER NOT NULL,
    user TEXT NOT NULL,
    account TEXT NOT NULL,
    partition TEXT NOT NULL,
    app TEXT NOT NULL,
    UNIQUE (uid, app, account, partition, cluster, user)
);

-- What one application of one job has added to usage. When the job changes, its shares are taken
-- out and worked out anew. There is no foreign key, since they must outlive it until then.
CREATE TABLE usage_share (
    job INTEGER NOT NULL,
    usage_group INTEGER NOT NULL,
    day TEXT NOT NULL,                     -- on which the job ended, or was last seen
    jobs INTEGER NOT NULL,                 -- 1 for the job's main application, else 0
    steps INTEGER NOT NULL,
    node_ms INTEGER NOT NULL,              -- a job's shares add up to its nodes * elapsed time
    measured_ms INTEGER NOT NULL,          -- the part of that in steps with MPI data
    mpi_node_ms INTEGER NOT NULL,          -- and the part of that in MPI
    wall_us INTEGER NOT NULL,              -- sums over the ranks that were timed
    mpi_us INTEGER NOT NULL,
    estimated_us INTEGER NOT NULL,
    p2p_steps INTEGER NOT NULL,            -- steps for which the figure is known
    p2p_gb INTEGER NOT NULL,
    p2p_rest INTEGER NOT NULL,
    placed_gb INTEGER NOT NULL,            -- point-to-point, in steps whose off-node part is known
    placed_rest INTEGER NOT NULL,
    offnode_gb INTEGER NOT NULL,
    offnode_rest INTEGER NOT NULL,
    coll_steps INTEGER NOT NULL,
    coll_gb INTEGER NOT NULL,
    coll_rest INTEGER NOT NULL,
    rma_steps INTEGER NOT NULL,
    rma_gb INTEGER NOT NULL,
    rma_rest INTEGER NOT NULL,
    rcache_peak INTEGER,
    PRIMARY KEY (job, usage_group)
) WITHOUT ROWID;
CREATE INDEX usage_share_by_peak ON usage_share (usage_group, day, rcache_peak)
    WHERE rcache_peak IS NOT NULL;
CREATE INDEX usage_share_by_mpi ON usage_share (mpi_node_ms, day) WHERE mpi_node_ms > 0;

-- The sums of usage_share's columns.
CREATE TABLE usage (
    span TEXT NOT NULL,
    period TEXT NOT NULL,
    usage_group INTEGER NOT NULL REFERENCES usage_group,
    shares INTEGER NOT NULL,               -- jobs that ran the application at all
    jobs INTEGER NOT NULL,
    steps INTEGER NOT NULL,
    node_ms INTEGER NOT NULL,
    measured_ms INTEGER NOT NULL,
    mpi_node_ms INTEGER NOT NULL,
    wall_us INTEGER NOT NULL,
    mpi_us INTEGER NOT NULL,
    estimated_us INTEGER NOT NULL,
    p2p_steps INTEGER NOT NULL,
    p2p_gb INTEGER NOT NULL,
    p2p_rest INTEGER NOT NULL,
    placed_gb INTEGER NOT NULL,
    placed_rest INTEGER NOT NULL,
    offnode_gb INTEGER NOT NULL,
    offnode_rest INTEGER NOT NULL,
    coll_steps INTEGER NOT NULL,
    coll_gb INTEGER NOT NULL,
    coll_rest INTEGER NOT NULL,
    rma_steps INTEGER NOT NULL,
    rma_gb INTEGER NOT NULL,
    rma_rest INTEGER NOT NULL,
    rcache_peak INTEGER NOT NULL,          -- the highest; -1 is none
    retired_peak INTEGER NOT NULL DEFAULT -1, -- of the day's jobs that retention has deleted
    PRIMARY KEY (span, period, usage_group)
) WITHOUT ROWID;
CREATE INDEX usage_by_group ON usage (usage_group, span, period);

-- A peak cannot be subtracted, so it is found anew among the shares that remain.
CREATE TRIGGER share_takes_peak AFTER DELETE ON usage_share WHEN old.rcache_peak IS NOT NULL BEGIN
    UPDATE usage SET rcache_peak = max(retired_peak, coalesce((
        SELECT max(rcache_peak) FROM usage_share
        WHERE usage_group = old.usage_group AND day = old.day AND rcache_peak IS NOT NULL), -1))
    WHERE span = 'day' AND period = old.day AND usage_group = old.usage_group;

    UPDATE usage SET rcache_peak = coalesce((
        SELECT max(rcache_peak) FROM usage AS daily
        WHERE usage_group = old.usage_group AND span = 'day'
          AND period BETWEEN usage.period AND usage.period || '-31'), -1)
    WHERE span = 'month' AND period = substr(old.day, 1, 7) AND usage_group = old.usage_group;
END;

CREATE TRIGGER last_share_takes_usage AFTER UPDATE OF shares ON usage WHEN new.shares = 0 BEGIN
    DELETE FROM usage WHERE span = new.span AND period = new.period AND usage_group = new.usage_group;
END;

-- Jobs whose steps proved to belong to another run. Retention removes a job's shares before the
-- job, so it leaves nothing here.
CREATE TABLE job_merged (
    changed INTEGER PRIMARY KEY,           -- from change_counter
    job INTEGER NOT NULL,
    uid INTEGER NOT NULL
);

CREATE TRIGGER note_merged_job AFTER DELETE ON job
WHEN EXISTS (SELECT 1 FROM usage_share WHERE job = old.id) BEGIN
    UPDATE change_counter SET value = value + 1;
    INSERT INTO job_merged SELECT value, old.id, old.uid FROM change_counter;
END;

-- The next two count each bundle as it arrives, on the day on which its step ended. NULL is unknown.
CREATE TABLE usage_call (
    span TEXT NOT NULL,
    period TEXT NOT NULL,
    uid INTEGER NOT NULL,
    cluster TEXT NOT NULL,
    op INTEGER NOT NULL,
    calls INTEGER,
    sent_gb INTEGER,
    sent_rest INTEGER,
    time_us INTEGER,
    estimated INTEGER NOT NULL,
    PRIMARY KEY (span, period, uid, cluster, op)
) WITHOUT ROWID;

CREATE TABLE usage_library (
    span TEXT NOT NULL,
    period TEXT NOT NULL,
    uid INTEGER NOT NULL,
    cluster TEXT NOT NULL,
    library TEXT NOT NULL,                 -- '' is unknown
    runs INTEGER NOT NULL,                 -- MPI worlds, counted at rank 0
    ranks INTEGER NOT NULL,
    wall_us INTEGER,
    PRIMARY KEY (span, period, uid, cluster, library)
) WITHOUT ROWID;
