-- The stable views of docs/sql.md. They call nothing that the plain sqlite3 shell lacks.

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
        FROM usage_share WHERE job = job.id) AS measured_node_seconds
FROM job;

CREATE VIEW v1_steps AS
SELECT id AS step_key, job AS job_key,
       (SELECT label FROM step_label WHERE step_label.id = step.id) AS step_id,
       name, app, start_time, end_time, exit_code, exit_signal, nodes, tasks, ranks,
       CASE WHEN ranks = 0 THEN 'none'
            WHEN incomplete OR ranks_finalized < ranks
              OR (nodes_loaded < nodes AND (SELECT origin FROM job WHERE id = step.job) = 'slurm')
              OR EXISTS (SELECT 1 FROM part CROSS JOIN world ON world.id = part.world
                         WHERE part.step = step.id AND world.ranks < world.size)
            THEN 'partial' ELSE 'complete' END AS data,
       reason,
       (SELECT min(library) FROM part CROSS JOIN world ON world.id = part.world
        WHERE part.step = step.id) AS library,
       wall_time AS rank_seconds, mpi_time AS mpi_seconds, estimated_time AS sampled_seconds,
       p2p_msgs, p2p_bytes, offnode_bytes, coll_calls, coll_bytes, rma_bytes,
       (SELECT peak_bytes FROM step_rcache WHERE step_rcache.step = step.id) AS rcache_peak_bytes,
       (SELECT evictions FROM step_rcache WHERE step_rcache.step = step.id) AS rcache_evictions
FROM step;

CREATE VIEW v1_comms AS
SELECT comm.id AS comm_key, step AS step_key, name, kind, size, members, p2p_msgs, p2p_bytes,
       offnode_bytes, coll_calls, coll_bytes, o2a_bytes, a2o_bytes, a2a_bytes, rma_bytes,
       time AS seconds
FROM part JOIN comm ON comm.part = part.id;

CREATE VIEW v1_ops AS
SELECT comm AS comm_key, name AS op, class, calls, sent_bytes, recv_bytes, time AS seconds,
       estimated
FROM comm_op JOIN operation ON operation.id = op;

CREATE VIEW v1_sizes AS
SELECT comm AS comm_key, name AS op, (bin > 0) << max(bin - 1, 0) AS from_bytes,
       ~(-1 << min(bin, 63)) AS to_bytes, count
FROM comm_size JOIN operation ON operation.id = op;

CREATE VIEW v1_nettests AS
SELECT step AS step_key, tool, test, size, units, avg, p99, loaded_avg, loaded_p99, impact_avg,
       impact_p99
FROM nettest_run JOIN nettest_result ON nettest_result.run = nettest_run.id;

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
       nullif(rcache_peak, -1) AS rcache_peak_bytes
FROM usage JOIN usage_group ON usage_group.id = usage.usage_group
WHERE span = 'day';

CREATE VIEW v1_daily_calls AS
SELECT period AS day, nullif(cluster, '') AS cluster, uid, name AS op, calls,
       sent_gb * 1000000000 + sent_rest AS sent_bytes, time_us / 1e6 AS seconds, estimated
FROM usage_call JOIN operation ON operation.id = op
WHERE span = 'day';

CREATE VIEW v1_daily_libraries AS
SELECT period AS day, nullif(cluster, '') AS cluster, uid, nullif(library, '') AS library, runs,
       ranks, wall_us / 1e6 AS rank_seconds
FROM usage_library
WHERE span = 'day';
