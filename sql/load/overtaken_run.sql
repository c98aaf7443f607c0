-- A run that still counts as running, although its id has since been given to another.
SELECT run.id
FROM job AS run INDEXED BY job_by_id
WHERE run.cluster = :cluster AND run.job_id = :job_id AND run.facts = 1
  AND EXISTS (SELECT 1 FROM job AS later INDEXED BY job_by_id
              WHERE later.cluster = :cluster AND later.job_id = :job_id
                AND later.submit_time > run.submit_time AND later.submit_time >= run.start_time)
LIMIT 1
