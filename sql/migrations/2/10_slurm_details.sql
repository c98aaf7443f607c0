-- What sacct shows beyond the basic facts: see common/bundle/slurm_details.h. These are tables of
-- their own, so that queries over jobs and steps do not read them. Format 1 gave no rows.

CREATE TABLE job_detail (
    job INTEGER PRIMARY KEY REFERENCES job ON DELETE CASCADE,
    is_final INTEGER NOT NULL,
    gid INTEGER NOT NULL,
    association INTEGER,
    priority INTEGER,
    time_limit INTEGER,                    -- minutes; 4294967295 is unlimited
    eligible INTEGER,
    suspended INTEGER,
    derived_code INTEGER,
    derived_signal INTEGER,
    alloc_tres TEXT,                       -- as slurmctld writes it, with "cpu=" first
    req_tres TEXT,
    comment TEXT,
    admin_comment TEXT,
    system_comment TEXT,
    extra TEXT,
    constraints TEXT,
    container TEXT,
    licenses TEXT,
    mcs_label TEXT,
    reservation TEXT,
    wckey TEXT,
    work_dir TEXT,
    std_in TEXT,
    std_out TEXT,
    std_err TEXT,
    failed_node TEXT
);

-- Over the nodes that have reported. The sums are whole when those are all of the step's.
CREATE TABLE step_detail (
    step INTEGER PRIMARY KEY REFERENCES step ON DELETE CASCADE,
    reported INTEGER NOT NULL,
    cpus INTEGER NOT NULL,
    memory_mb INTEGER,
    user_cpu REAL,                         -- NULL if a node did not see all its tasks end
    system_cpu REAL,
    min_cpu REAL,
    min_cpu_node TEXT,
    min_cpu_task INTEGER,
    max_rss INTEGER,
    max_rss_node TEXT,
    max_rss_task INTEGER
);
