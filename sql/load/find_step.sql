-- The step that other nodes have begun to report, and that still lacks this node.
SELECT step.id
FROM job INDEXED BY job_by_id
CROSS JOIN step ON step.job = job.id AND step.step_id = :step_id
WHERE job.cluster = :cluster AND job.job_id = :job_id AND job.uid = :uid
  AND step.restart_hint = :restart_hint
  AND abs(step.start_time - :start_time) <= :skew
  AND coalesce(step.nodes_loaded < step.nodes, 1)
  AND NOT EXISTS (SELECT 1 FROM bundle WHERE bundle.step = step.id AND bundle.node = :node)
ORDER BY abs(step.start_time - :start_time)
LIMIT 1
