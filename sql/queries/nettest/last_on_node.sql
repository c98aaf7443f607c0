-- What the last network test on :node found, if that was in the last week. Only the runs of :uids
-- count, a list such as ",0,998,"; and as in metrics/slow_nodes.sql, only those that could judge it.
SELECT label, slow_latency OR slow_bandwidth AS is_slow
FROM nettest_node CROSS JOIN nettest_run AS run ON run.id = nettest_node.run
CROSS JOIN step ON step.id = run.step CROSS JOIN job ON job.id = step.job
CROSS JOIN job_label ON job_label.id = job.id
WHERE nettest_node.name = :node AND (job.uid = :caller_uid OR :caller_sees_all)
  AND instr(:uids, ',' || job.uid || ',') AND last_seen > strftime('%s', 'now') - 7 * 86400
  AND bandwidth > 0 AND run.nodes >= 3
ORDER BY nettest_node.run DESC
LIMIT 1
