-- The steps of an id that has several runs.
WITH run AS (
    SELECT id FROM job INDEXED BY job_by_id WHERE cluster = ?1 AND job_id = ?2 AND uid = ?3
)
SELECT step.id, step.job, step.step_id, step.restart_hint, step.start_time
FROM run CROSS JOIN step ON step.job = run.id
WHERE (SELECT count(*) FROM run) > 1
