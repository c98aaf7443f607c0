-- The few fields of the list that every report needs, for jobs of which no step was singled out.
-- Over a large array this takes a third of the list's time. Reason is that of a fault alone.
WITH summed AS (
    SELECT selected_job.id, (SELECT data FROM job_verdict WHERE id = selected_job.id) AS data,
           nullif(sum(ranks), 0) AS ranks,
           exact_sum(wall_time) AS wall_time, exact_sum(mpi_time) AS mpi_time,
           exact_sum(estimated_time) AS estimated_time, exact_sum(p2p_msgs) AS p2p_msgs,
           exact_sum(p2p_bytes) AS p2p_bytes, exact_sum(offnode_bytes) AS offnode_bytes,
           exact_sum(coll_calls) AS coll_calls, exact_sum(coll_bytes) AS coll_bytes,
           exact_sum(rma_bytes) AS rma_bytes
    FROM selected_job LEFT JOIN step ON step.job = selected_job.id AND ranks > 0
    GROUP BY selected_job.id
)
SELECT (SELECT label FROM job_label WHERE id = job.id) AS JobID,
       coalesce(user, CAST(uid AS TEXT)) AS User, uid AS UID, state AS State, data AS Data,
       CASE WHEN data <> 'complete' THEN (SELECT reason FROM job_verdict WHERE id = job.id) END AS Reason,
       ranks AS Ranks, wall_time AS RankTime, mpi_time AS MPITime, estimated_time AS SampledTime,
       p2p_msgs AS P2PMsgs, p2p_bytes AS P2PBytes, offnode_bytes AS OffNodeBytes,
       coll_calls AS CollCalls, coll_bytes AS CollBytes, rma_bytes AS RMABytes,
       (SELECT max(detail_dropped) FROM step WHERE step.job = job.id) AS detail_dropped
FROM summed CROSS JOIN job ON job.id = summed.id
ORDER BY coalesce(submit_time, start_time), array_job_id, array_task_id, job_id, job.id
