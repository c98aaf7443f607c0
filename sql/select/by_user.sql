INSERT INTO candidate
WITH owner (uid) AS (
    SELECT value FROM wanted WHERE list = 'uids' AND :caller_sees_all
    UNION
    SELECT :caller_uid WHERE NOT :caller_sees_all
)
SELECT job.id, NULL
FROM owner CROSS JOIN job INDEXED BY job_by_user
    ON job.uid = owner.uid AND job.last_seen >= coalesce(:start, 0)
UNION
SELECT job.id, NULL
FROM owner CROSS JOIN job INDEXED BY job_running ON job.uid = owner.uid AND job.facts = 1;
