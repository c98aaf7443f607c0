-- The next :limit jobs that changed after :after, with a row for each step, in the columns of
-- sql/postgres/incoming.sql. A job that was merged into another has its key and nothing else.
WITH change AS (
    SELECT changed, id, recorded FROM job INDEXED BY job_by_change
    WHERE changed > coalesce(:after, 0) AND (:caller_sees_all OR uid = :caller_uid)
    UNION ALL
    SELECT changed, job, NULL FROM job_merged
    WHERE changed > coalesce(:after, 0) AND (:caller_sees_all OR uid = :caller_uid)
    ORDER BY changed
    LIMIT coalesce(:limit, -1)
)
SELECT changed, change.id, recorded,
       cluster, job_id, raw_id, restarts, origin, uid, user_name, j.name, account, partition, qos,
       state, j.exit_code, j.exit_signal, submit_time, j.start_time, j.end_time, j.nodes, node_list,
       node_seconds, measured_node_seconds,
       step_key, step_id, s.name, app, s.start_time, s.end_time, s.exit_code, s.exit_signal,
       s.nodes, tasks, ranks, data, reason, library, rank_seconds, mpi_seconds, sampled_seconds,
       p2p_msgs, p2p_bytes, offnode_bytes, coll_calls, coll_bytes, rma_bytes, rcache_peak_bytes,
       rcache_evictions
FROM change
LEFT JOIN v1_jobs AS j ON j.job_key = change.id
LEFT JOIN v1_steps AS s ON s.job_key = change.id
