-- The other jobs' steps that ran beside each test. They lie outside the selection, so the
-- caller's rights are applied again here.
-- A job that began before a test ended was last seen at most the longest job's length after that.
WITH longest (seconds) AS (
    SELECT max(last_seen - start_time) FROM job INDEXED BY job_by_time
    WHERE last_seen >= (SELECT min(start_time) - 1
                        FROM selected_step CROSS JOIN nettest_run ON step = selected_step.id)
), beside AS (
    SELECT run.id AS run_id, run.step AS test_step, run.number, other.id AS step,
           min(other.end_time, run.end_time) - max(other.start_time, run.start_time) AS overlap
    FROM selected_step
    CROSS JOIN nettest_run AS run ON run.step = selected_step.id
    CROSS JOIN step AS own_step ON own_step.id = run.step
    CROSS JOIN job AS own ON own.id = own_step.job
    CROSS JOIN job INDEXED BY job_by_time ON job.last_seen >= run.start_time - 1
        AND job.last_seen <= run.end_time + (SELECT seconds FROM longest)
    CROSS JOIN step AS other ON other.job = job.id
    WHERE coalesce(run.id = :run, 1)
      AND (job.uid = :caller_uid OR :caller_sees_all)
      AND job.cluster = own.cluster AND job.origin <> 'import' AND job.start_time <= run.end_time
      AND other.id <> run.step AND other.offnode_bytes > 0
)
SELECT run_id, test_label.label AS JobID, number AS Run, step_label.label AS OtherJobID,
       job.user AS User, job.account AS Account, step.app AS App, step.nodes AS NNodes,
       job.node_list AS NodeList, overlap AS Overlap, step.offnode_bytes AS OffNodeBytes,
       step.coll_bytes AS CollBytes,
       CAST(step.offnode_bytes * (overlap / (step.end_time - step.start_time)) AS INTEGER)
           AS BytesDuring,
       overlap < step.end_time - step.start_time AS is_share
FROM beside
CROSS JOIN step ON step.id = beside.step
CROSS JOIN job ON job.id = step.job
CROSS JOIN step_label ON step_label.id = step.id
CROSS JOIN step_label AS test_label ON test_label.id = test_step
WHERE overlap > 0
ORDER BY run_id, BytesDuring DESC, step.id;
