-- For finding the ends that no node reported. See store/ends/ends.h.

CREATE INDEX job_stateless ON job (last_seen) WHERE state IS NULL AND origin = 'slurm';

ALTER TABLE site_state ADD COLUMN ends_checked REAL NOT NULL DEFAULT 0;

-- The jobs to ask Slurm about: those that run as far as we know, and for a month those without a state.
CREATE VIEW open_job AS
SELECT id, cluster, job_id, uid, restart, facts, submit_time, start_time
FROM job
WHERE facts = 1 AND origin = 'slurm'
UNION ALL
SELECT id, cluster, job_id, uid, restart, facts, submit_time, start_time
FROM job
WHERE state IS NULL AND origin = 'slurm' AND facts <> 1
  AND last_seen > strftime('%s', 'now') - 30 * 86400;
