-- If a job id has several runs (see find_run.sql), all their steps: each may belong to another run.
WITH run AS (
    SELECT id FROM job INDEXED BY job_by_id
    WHERE cluster = :cluster AND job_id = :job_id AND uid = :uid
)
SELECT step.id, step.job, step.step_id, step.restart_hint, step.start_time
FROM run CROSS JOIN step ON step.job = run.id
WHERE (SELECT count(*) FROM run) > 1
