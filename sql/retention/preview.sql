-- Counts the rows that old_detail.sql and old_job.sql would find.
SELECT (SELECT count(*) FROM detail_held WHERE ended < :detail_horizon) AS steps,
       (SELECT count(*) FROM job
        WHERE last_seen < :job_horizon AND (facts <> 1
            OR last_seen < :job_horizon - 365 * 86400)) AS jobs
