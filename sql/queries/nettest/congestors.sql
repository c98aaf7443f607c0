SELECT run.id AS run_id, step_label.label AS JobID, run.number AS Run, congestor AS Congestor,
       congestor.size AS Size, congestor.nodes AS NNodes, congestor.skipped AS Skipped,
       result.test AS Test, congestor.samples AS Samples, congestor.min AS Min,
       congestor.avg AS Avg, congestor.median AS Median, congestor.p99 AS P99,
       congestor.p999 AS P999, congestor.max AS Max, congestor.worst_avg AS WorstAvg,
       result.units AS Units, canary_avg AS LoadedAvg, canary_p99 AS LoadedP99,
       CASE units WHEN 'usec' THEN canary_avg / result.avg ELSE result.avg / canary_avg END
           AS ImpactAvg
FROM selected_step
CROSS JOIN nettest_run AS run ON run.step = selected_step.id
CROSS JOIN step_label ON step_label.id = run.step
CROSS JOIN nettest_congestor AS congestor ON congestor.run = run.id
LEFT JOIN nettest_result AS result ON result.id = congestor.result
WHERE coalesce(run.id = :run, 1)
ORDER BY run.id, congestor.rowid;
