SELECT run.id AS run_id, step_label.label AS JobID, run.number AS Run,
       first_node AS Node, second_node AS Partner, latency AS Latency, bandwidth AS Bandwidth,
       max(latency / typical_latency, typical_bandwidth / bandwidth) AS Slowdown
FROM selected_step
CROSS JOIN nettest_run AS run ON run.step = selected_step.id
CROSS JOIN step_label ON step_label.id = run.step
CROSS JOIN nettest_pair AS pair ON pair.run = run.id
WHERE coalesce(run.id = :run, 1)
ORDER BY run.id, pair.place;
