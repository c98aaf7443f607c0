-- The step that other nodes have begun to report, and that still lacks this node.
SELECT step.id
FROM job INDEXED BY job_by_id
CROSS JOIN step ON step.job = job.id AND step.step_id = ?4
WHERE job.cluster = ?1 AND job.job_id = ?2 AND job.uid = ?3
  AND step.restart_hint = ?6
  AND abs(step.start_time - ?7) <= ?8
  AND coalesce(step.nodes_loaded < step.nodes, 1)
  AND NOT EXISTS (SELECT 1 FROM bundle WHERE bundle.step = step.id AND bundle.node = ?5)
ORDER BY abs(step.start_time - ?7)
LIMIT 1
