-- This run of the job, or else the row that its steps made before any facts had come.
SELECT id
FROM job INDEXED BY job_by_id
WHERE cluster = ?1 AND job_id = ?2 AND uid = ?3
  AND CASE WHEN facts > 0 THEN restart = ?4 AND submit_time IS ?5
           WHEN restart = ?4 THEN start_time BETWEEN ?6 - ?8 AND coalesce(?7 + ?8, start_time)
           ELSE start_time BETWEEN ?6 AND ?7 END
ORDER BY facts DESC, abs(start_time - ?6)
LIMIT 1
