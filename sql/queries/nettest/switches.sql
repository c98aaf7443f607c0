SELECT run.id AS run_id, step_label.label AS JobID, run.number AS Run, switch.name AS Switch,
       height AS Level, switch.nodes AS NNodes, latency AS Latency, bandwidth AS Bandwidth,
       inside_latency AS InsideLatency, inside_bandwidth AS InsideBandwidth, streams AS Pairs,
       full_bandwidth AS FullBandwidth,
       max(latency / inside_latency, inside_bandwidth / bandwidth) AS Slowdown,
       CASE WHEN slow_latency AND slow_bandwidth THEN 'both' WHEN slow_latency THEN 'latency'
            WHEN slow_bandwidth THEN 'bandwidth' WHEN latency IS NOT NULL THEN 'no' END AS Slow
FROM selected_step
CROSS JOIN nettest_run AS run ON run.step = selected_step.id
CROSS JOIN step_label ON step_label.id = run.step
CROSS JOIN nettest_switch AS switch ON switch.run = run.id
WHERE coalesce(run.id = :run, 1)
ORDER BY run.id, switch.position;
