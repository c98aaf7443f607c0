-- A job that was last heard of while it ran may be running still, so it gets another year.
SELECT id FROM job INDEXED BY job_by_time
WHERE last_seen < :horizon AND (facts <> 1 OR last_seen < :horizon - 365 * 86400)
LIMIT 1
