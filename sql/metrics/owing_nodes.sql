-- Lists of nodes among which some owe a bundle, the latest first. A node that died is Slurm's to
-- report, and is not silent while it idles after its repair.
SELECT cluster, node_list, step, max(due) AS due
FROM owed_bundles
WHERE job_end + :grace < 0 + strftime('%s', 'now') AND node_list IS NOT NULL
  AND state NOT IN ('NODE_FAIL', 'REQUEUED')
GROUP BY cluster, node_list
ORDER BY due DESC
