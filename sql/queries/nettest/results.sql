-- :run, here and in the other queries on network tests, keeps to one run_id of the selected ones.
SELECT run.id AS run_id, step_label.label AS JobID, run.number AS Run,
       coalesce(run.start_time, step.start_time) AS Start, run.mode AS Mode,
       test AS Test, size AS Size, units AS Units, skipped AS Skipped,
       samples AS Samples, min AS Min, avg AS Avg, median AS Median, p99 AS P99, p999 AS P999,
       max AS Max, worst_avg AS WorstAvg,
       loaded_samples AS LoadedSamples, loaded_min AS LoadedMin, loaded_avg AS LoadedAvg,
       loaded_median AS LoadedMedian, loaded_p99 AS LoadedP99, loaded_p999 AS LoadedP999,
       loaded_max AS LoadedMax, loaded_worst_avg AS LoadedWorstAvg,
       impact_avg AS ImpactAvg, impact_avg_low AS ImpactAvgLow, impact_avg_high AS ImpactAvgHigh,
       impact_p99 AS ImpactP99, impact_p99_low AS ImpactP99Low, impact_p99_high AS ImpactP99High,
       effect_avg AS Effect, effect_p99 AS EffectP99,
       baseline_runs AS BaselineRuns, baseline_avg AS Baseline,
       baseline_loaded_avg AS LoadedBaseline, regression AS Regression,
       message_usec AS MsgUsec, message_bandwidth AS MsgBandwidth, message_rate AS MsgRate,
       percentile AS Percentile, percentile_usec AS PercentileUsec,
       rcache_regions AS Regions, rcache_bytes AS RegionBytes, rcache_misses AS Misses,
       rcache_evictions AS Evictions
FROM selected_step
CROSS JOIN nettest_run AS run ON run.step = selected_step.id
CROSS JOIN step_label ON step_label.id = run.step
CROSS JOIN step ON step.id = run.step
CROSS JOIN nettest_result AS result ON result.run = run.id
WHERE coalesce(run.id = :run, 1)
ORDER BY Start, run.id, result.id;
