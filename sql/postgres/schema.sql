-- What "mpiacct export --postgres" fills. It runs this file where the schema is missing.
-- The columns of jobs and steps mean what those of the views v1_jobs and v1_steps do.

CREATE SCHEMA IF NOT EXISTS mpiacct;

CREATE TABLE mpiacct.format (version integer NOT NULL);
INSERT INTO mpiacct.format VALUES (1);

-- How far each SQLite database has been copied.
CREATE TABLE mpiacct.sources (
    source text NOT NULL,
    reader text NOT NULL,                  -- 'all', or the uid of a user who sees only their own
    changed bigint NOT NULL,
    exported timestamptz NOT NULL,
    PRIMARY KEY (source, reader)
);

CREATE TABLE mpiacct.jobs (
    source text NOT NULL,
    job_key bigint NOT NULL,
    recorded timestamptz NOT NULL,
    cluster text,
    job_id text NOT NULL,
    raw_id bigint NOT NULL,
    restarts bigint NOT NULL,
    origin text NOT NULL,
    uid bigint NOT NULL,
    user_name text,
    name text,
    account text,
    partition text,
    qos text,
    state text,
    exit_code bigint,
    exit_signal bigint,
    submit_time timestamptz,
    start_time timestamptz,
    end_time timestamptz,
    nodes bigint,
    node_list text,
    node_seconds double precision,
    measured_node_seconds double precision,
    PRIMARY KEY (source, job_key)
);
CREATE INDEX ON mpiacct.jobs (raw_id);
CREATE INDEX ON mpiacct.jobs (end_time);

CREATE TABLE mpiacct.steps (
    source text NOT NULL,
    job_key bigint NOT NULL,
    step_key bigint NOT NULL,
    step_id text NOT NULL,
    name text,
    app text,
    start_time timestamptz,
    end_time timestamptz,
    exit_code bigint,
    exit_signal bigint,
    nodes bigint,
    tasks bigint,
    ranks bigint,
    data text NOT NULL,
    reason text,
    library text,
    rank_seconds double precision,
    mpi_seconds double precision,
    sampled_seconds double precision,
    p2p_msgs numeric,
    p2p_bytes numeric,
    offnode_bytes numeric,
    coll_calls numeric,
    coll_bytes numeric,
    rma_bytes numeric,
    rcache_peak_bytes numeric,
    rcache_evictions numeric,
    PRIMARY KEY (source, step_key),
    FOREIGN KEY (source, job_key) REFERENCES mpiacct.jobs ON DELETE CASCADE
);
CREATE INDEX ON mpiacct.steps (source, job_key);
