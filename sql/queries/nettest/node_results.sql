SELECT run.id AS run_id, step_label.label AS JobID, run.number AS Run, node.name AS Node,
       test AS Test, size AS Size, units AS Units, share.avg AS Avg, share.p99 AS P99,
       share.loaded_avg AS LoadedAvg, share.loaded_p99 AS LoadedP99,
       CASE units WHEN 'usec' THEN share.avg / result.avg ELSE result.avg / share.avg END AS Slowdown
FROM selected_step
CROSS JOIN nettest_run AS run ON run.step = selected_step.id
CROSS JOIN step_label ON step_label.id = run.step
CROSS JOIN nettest_result AS result ON result.run = run.id
CROSS JOIN nettest_node_result AS share ON share.result = result.id
CROSS JOIN nettest_node AS node ON node.run = run.id AND node.position = share.position
WHERE coalesce(run.id = :run, 1)
ORDER BY run.id, result.id, share.position;
