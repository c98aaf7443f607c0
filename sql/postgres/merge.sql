-- Replaces each incoming job and its steps. position.sql has set the source and the reader.
ANALYZE incoming;

DELETE FROM mpiacct.jobs
WHERE source = current_setting('mpiacct.source') AND job_key IN (SELECT job_key FROM incoming);

-- A step may have moved here from another run of its job.
DELETE FROM mpiacct.steps
WHERE source = current_setting('mpiacct.source') AND step_key IN (SELECT step_key FROM incoming);

-- A restored backup is a new source, which holds the same jobs.
DELETE FROM mpiacct.jobs AS held USING incoming
WHERE held.raw_id = incoming.raw_id AND held.uid = incoming.uid
  AND held.cluster IS NOT DISTINCT FROM incoming.cluster
  AND (held.recorded = to_timestamp(incoming.recorded) AND held.source <> current_setting('mpiacct.source')
       OR (held.origin = 'slurm' AND held.restarts = incoming.restarts
           AND held.submit_time = to_timestamp(incoming.submit_time)));

INSERT INTO mpiacct.jobs
SELECT DISTINCT ON (job_key)
       current_setting('mpiacct.source'), job_key, to_timestamp(recorded), cluster, job_id, raw_id,
       restarts, origin, uid, user_name, name, account, partition, qos, state, exit_code,
       exit_signal, to_timestamp(submit_time), to_timestamp(start_time), to_timestamp(end_time),
       nodes, node_list, node_seconds, measured_node_seconds
FROM incoming
WHERE job_id IS NOT NULL;

INSERT INTO mpiacct.steps
SELECT current_setting('mpiacct.source'), job_key, step_key, step_id, step_name, app,
       to_timestamp(step_start), to_timestamp(step_end), step_exit_code, step_exit_signal,
       step_nodes, tasks, ranks, data, reason, library, rank_seconds, mpi_seconds, sampled_seconds,
       p2p_msgs, p2p_bytes, offnode_bytes, coll_calls, coll_bytes, rma_bytes, rcache_peak_bytes,
       rcache_evictions
FROM incoming
WHERE step_key IS NOT NULL;

INSERT INTO mpiacct.sources
SELECT current_setting('mpiacct.source'), current_setting('mpiacct.reader'),
       coalesce(max(changed), 0), now()
FROM incoming
ON CONFLICT (source, reader) DO UPDATE
SET changed = greatest(sources.changed, excluded.changed), exported = excluded.exported;

SELECT count(DISTINCT job_key), count(DISTINCT job_key) FILTER (WHERE job_id IS NOT NULL),
       count(step_key)
FROM incoming;
