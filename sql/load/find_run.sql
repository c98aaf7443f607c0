-- A requeued job, or a reused id, has several rows ("runs") in table job. This finds the one to which
-- a step belongs, by the step's :start_time, from a clock that may be off by :skew, and by the restart
-- count in its environment, :restart_hint. A run that already has another step with the number
-- :step_id is ruled out. :step is the step's own row, if it has one.
SELECT id
FROM (
    -- A run whose end is unknown counts as one that goes on.
    SELECT id, CASE WHEN end_time IS NULL THEN min(facts, 1) ELSE facts END AS facts, restart,
           start_time,
           max(0, start_time - :start_time, coalesce(:start_time - end_time - 1, 0)) AS distance
    FROM job INDEXED BY job_by_id
    WHERE cluster = :cluster AND job_id = :job_id AND uid = :uid
      AND NOT EXISTS (SELECT 1 FROM step WHERE job = job.id AND step_id = :step_id
                      AND id IS NOT :step)
)
WHERE (distance = 0 AND facts = 2) OR (restart = :restart_hint AND (distance <= :skew OR facts = 0))
   OR (distance = 0 AND facts = 1 AND restart > :restart_hint)
ORDER BY distance = 0 AND facts = 2 DESC, facts > 0 DESC, distance, restart = :restart_hint DESC,
         facts DESC, start_time DESC
LIMIT 1
