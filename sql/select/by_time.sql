INSERT INTO candidate
SELECT id, NULL FROM job INDEXED BY job_by_time WHERE last_seen >= coalesce(:start, 0)
UNION
SELECT id, NULL FROM job INDEXED BY job_running WHERE facts = 1;
