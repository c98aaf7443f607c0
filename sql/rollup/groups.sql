-- Adds the combinations of user, account, partition and program under which shares.sql files job :job.
INSERT OR IGNORE INTO usage_group (cluster, uid, user, account, partition, app)
SELECT DISTINCT cluster, uid, coalesce(user, ''), coalesce(account, ''), coalesce(partition, ''),
       coalesce(app, '')
FROM job LEFT JOIN step ON step.job = job.id AND (step_id >= 0 OR ranks > 0)
WHERE job.id = :job
