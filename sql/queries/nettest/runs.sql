-- Latency and Bandwidth are of the run's smallest and largest messages, in its first such test.
SELECT run.id AS run_id, step_label.label AS JobID, run.number AS Run, job.user AS User,
       coalesce(run.start_time, step.start_time) AS Start,
       run.end_time - run.start_time AS Elapsed,
       tool AS Tool, tool_version AS Version, mode AS Mode, seed AS Seed, run.nodes AS NNodes,
       canaries AS Canaries, run.ranks AS Ranks, threads AS Threads, run.node_list AS NodeList,
       mpi_library AS MPI, ucx_version AS UCX, settings AS Settings, problem AS Problem,
       verdict AS Verdict,
       (SELECT avg FROM nettest_result
        WHERE run = run.id AND test LIKE '%latency' AND avg IS NOT NULL
        ORDER BY size, id) AS Latency,
       (SELECT avg FROM nettest_result
        WHERE run = run.id AND test LIKE '%bandwidth%' AND avg IS NOT NULL
        ORDER BY size DESC, id) AS Bandwidth,
       (SELECT max(impact_avg) FROM nettest_result WHERE run = run.id) AS Impact,
       (SELECT max(coalesce(impact_avg_low, impact_avg)) FROM nettest_result WHERE run = run.id)
           AS impact_low,
       (SELECT max(regression) FROM nettest_result WHERE run = run.id) AS Regression,
       (SELECT group_concat(DISTINCT test) FROM nettest_result
        WHERE run = run.id AND regression IS NOT NULL) AS RegressedTests,
       (SELECT group_concat(name) FROM nettest_node
        WHERE run = run.id AND (slow_latency OR slow_bandwidth)) AS SlowNodes,
       CASE WHEN EXISTS (SELECT 1 FROM nettest_result WHERE run = run.id AND regression > 0)
                THEN 'regressed'
            WHEN EXISTS (SELECT 1 FROM nettest_node
                         WHERE run = run.id AND (slow_latency OR slow_bandwidth)) THEN 'slow-node'
            WHEN EXISTS (SELECT 1 FROM nettest_switch
                         WHERE run = run.id AND (slow_latency OR slow_bandwidth)) THEN 'slow-uplink'
            WHEN problem IS NOT NULL THEN 'incomplete' END AS Flag,
       run.step,
       -- The largest impact, on a mean or on a tail, whose confidence interval is above 1.
       (SELECT max(max(iif(coalesce(impact_avg_low, impact_avg) > 1, impact_avg, 0),
                       iif(coalesce(impact_p99_low, impact_p99) > 1, impact_p99, 0)))
        FROM nettest_result WHERE run = run.id) AS certain_impact,
       (SELECT group_concat(name) FROM nettest_switch WHERE run = run.id AND height = 0) AS Switches,
       (SELECT group_concat(name) FROM nettest_switch
        WHERE run = run.id AND (slow_latency OR slow_bandwidth)) AS SlowUplinks
FROM selected_step
CROSS JOIN nettest_run AS run ON run.step = selected_step.id
CROSS JOIN step_label ON step_label.id = run.step
CROSS JOIN step ON step.id = run.step
CROSS JOIN job ON job.id = step.job
WHERE coalesce(run.id = :run, 1)
ORDER BY Start, run.id;
