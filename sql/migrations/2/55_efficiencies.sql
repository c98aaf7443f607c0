-- The sums of table "step_work" where they are known: for steps, jobs and the site.

CREATE VIEW step_efficiency AS
SELECT id, job, ranks, useful, peak, capacity
FROM step LEFT JOIN step_work ON step_work.step = step.id AND judged_ranks = ranks;

-- Read it by id: each column is worked out on demand.
CREATE VIEW job_efficiency AS
SELECT id,
       (SELECT CASE count(useful) WHEN count(*) THEN sum(useful) END
        FROM step_efficiency WHERE step_efficiency.job = job.id AND ranks > 0) AS useful,
       (SELECT CASE count(peak) WHEN count(*) THEN sum(peak) END
        FROM step_efficiency WHERE step_efficiency.job = job.id AND ranks > 0) AS peak,
       (SELECT CASE count(capacity) WHEN count(*) THEN sum(capacity) END
        FROM step_efficiency WHERE step_efficiency.job = job.id AND ranks > 0) AS capacity
FROM job;

-- Over the steps whose efficiencies are known, so all are 0 where none is.
ALTER TABLE usage_share ADD COLUMN useful_us INTEGER NOT NULL DEFAULT 0;
ALTER TABLE usage_share ADD COLUMN peak_us INTEGER NOT NULL DEFAULT 0;
ALTER TABLE usage_share ADD COLUMN capacity_us INTEGER NOT NULL DEFAULT 0;
ALTER TABLE usage ADD COLUMN useful_us INTEGER NOT NULL DEFAULT 0;
ALTER TABLE usage ADD COLUMN peak_us INTEGER NOT NULL DEFAULT 0;
ALTER TABLE usage ADD COLUMN capacity_us INTEGER NOT NULL DEFAULT 0;

DROP VIEW v1_jobs;
CREATE VIEW v1_jobs AS
SELECT id AS job_key, nullif(cluster, '') AS cluster,
       (SELECT label FROM job_label WHERE job_label.id = job.id) AS job_id,
       job_id AS raw_id, restart AS restarts, origin, uid, user AS user_name, name, account,
       partition, qos, state, exit_code, exit_signal, submit_time, start_time, end_time, nodes,
       node_list,
       -- No node time at all is what an import has, whose duration is unknown.
       (SELECT nullif(total(node_ms), 0) / 1000 FROM usage_share WHERE job = job.id)
           AS node_seconds,
       (SELECT CASE WHEN total(node_ms) THEN total(measured_ms) / 1000 END
        FROM usage_share WHERE job = job.id) AS measured_node_seconds,
       (SELECT 100 * useful / capacity FROM job_efficiency WHERE job_efficiency.id = job.id)
           AS parallel_eff,
       (SELECT 100 * useful / peak FROM job_efficiency WHERE job_efficiency.id = job.id)
           AS load_balance,
       (SELECT 100 * peak / capacity FROM job_efficiency WHERE job_efficiency.id = job.id)
           AS comm_eff
FROM job;

DROP VIEW v1_daily_usage;
CREATE VIEW v1_daily_usage AS
SELECT period AS day, nullif(cluster, '') AS cluster, uid, nullif(user, '') AS user_name,
       nullif(account, '') AS account, nullif(partition, '') AS partition, nullif(app, '') AS app,
       jobs, steps, nullif(node_ms, 0) / 1e3 AS node_seconds,
       CASE WHEN node_ms THEN measured_ms / 1e3 END AS measured_node_seconds,
       nullif(wall_us, 0) / 1e6 AS rank_seconds,
       CASE WHEN wall_us THEN mpi_us / 1e6 END AS mpi_seconds,
       CASE WHEN p2p_steps THEN p2p_gb * 1000000000 + p2p_rest END AS p2p_bytes,
       CASE WHEN placed_gb + placed_rest OR (p2p_steps AND p2p_gb + p2p_rest = 0)
            THEN offnode_gb * 1000000000 + offnode_rest END AS offnode_bytes,
       CASE WHEN coll_steps THEN coll_gb * 1000000000 + coll_rest END AS coll_bytes,
       CASE WHEN rma_steps THEN rma_gb * 1000000000 + rma_rest END AS rma_bytes,
       nullif(rcache_peak, -1) AS rcache_peak_bytes,
       100.0 * useful_us / capacity_us AS parallel_eff, 100.0 * useful_us / peak_us AS load_balance,
       100.0 * peak_us / capacity_us AS comm_eff, nullif(capacity_us, 0) / 1e6 AS capacity_seconds
FROM usage JOIN usage_group ON usage_group.id = usage.usage_group
WHERE span = 'day';
