-- The run of job ?2 to which a step belongs: number ?4, with restart hint ?5, begun at ?6 by a
-- clock that may be off by ?7. ?8 is its row, if it has one. No run has two steps of one number.
SELECT id
FROM (
    SELECT id, facts, restart, start_time,
           max(0, start_time - ?6, coalesce(?6 - end_time - 1, 0)) AS distance
    FROM job INDEXED BY job_by_id
    WHERE cluster = ?1 AND job_id = ?2 AND uid = ?3
      AND NOT EXISTS (SELECT 1 FROM step WHERE job = job.id AND step_id = ?4 AND id IS NOT ?8)
)
WHERE (distance = 0 AND facts = 2) OR (restart = ?5 AND (distance <= ?7 OR facts = 0))
   OR (distance = 0 AND facts = 1 AND restart > ?5)
ORDER BY distance = 0 AND facts = 2 DESC, facts > 0 DESC, distance, restart = ?5 DESC, facts DESC,
         start_time DESC
LIMIT 1
