-- How many old_detail.sql and old_job.sql find.
SELECT (SELECT count(*) FROM detail_held WHERE ended < ?1) AS steps,
       (SELECT count(*) FROM job
        WHERE last_seen < ?2 AND (facts <> 1 OR last_seen < ?2 - 365 * 86400)) AS jobs
