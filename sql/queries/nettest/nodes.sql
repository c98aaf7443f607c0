SELECT run.id AS run_id, step_label.label AS JobID, run.number AS Run, node.name AS Node,
       CASE WHEN run.mode <> 'load' THEN NULL WHEN canary THEN 'canary' ELSE 'congestor' END AS Role,
       latency AS Latency, bandwidth AS Bandwidth,
       max(latency / typical_latency, typical_bandwidth / bandwidth) AS Slowdown,
       CASE WHEN slow_latency AND slow_bandwidth THEN 'both' WHEN slow_latency THEN 'latency'
            WHEN slow_bandwidth THEN 'bandwidth' WHEN latency IS NOT NULL THEN 'no' END AS Slow,
       leaf AS Switch
FROM selected_step
CROSS JOIN nettest_run AS run ON run.step = selected_step.id
CROSS JOIN step_label ON step_label.id = run.step
CROSS JOIN nettest_node AS node ON node.run = run.id
WHERE coalesce(run.id = :run, 1)
ORDER BY run.id, node.position;
