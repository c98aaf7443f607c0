-- A row for each cluster. A node has :grace seconds from a job's end to deliver.
WITH owed AS (
    SELECT cluster, total(bundles * (state IS 'NODE_FAIL')) AS failed, total(bundles) AS bundles
    FROM owed_bundles WHERE job_end + :grace < 0 + strftime('%s', 'now') GROUP BY cluster
)
SELECT cluster, total(dropped) AS dropped, coalesce(failed, 0) AS missing_after_failure,
       coalesce(bundles - failed, 0) AS missing_otherwise
FROM delivering_node LEFT JOIN owed USING (cluster)
GROUP BY cluster
