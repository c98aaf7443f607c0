-- This run of the job, or else the row that its steps made before any facts had come.
SELECT id
FROM job INDEXED BY job_by_id
WHERE cluster = :cluster AND job_id = :job_id AND uid = :uid
  AND CASE WHEN facts > 0 THEN restart = :restart AND submit_time IS :submit_time
           WHEN restart = :restart THEN start_time BETWEEN :start_time - :skew AND
               coalesce(:end_time + :skew, start_time)
           ELSE start_time BETWEEN :start_time AND :end_time END
ORDER BY facts DESC, abs(start_time - :start_time)
LIMIT 1
