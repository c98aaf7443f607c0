-- A job that changes again, as when a node reports late, gets its comment anew.
INSERT OR REPLACE INTO comment_due
SELECT id, strftime('%s', 'now'), 0
FROM job INDEXED BY job_by_change
WHERE changed > (SELECT commented FROM site_state) AND origin = 'slurm' AND facts = 2
  AND EXISTS (SELECT 1 FROM step WHERE step.job = job.id AND ranks > 0)
