-- The last ?3 results of series ?1 that have a figure, leaving out any that began after ?2.
SELECT result.avg, result.loaded_avg
FROM nettest_result AS result CROSS JOIN nettest_run AS run ON run.id = result.run
WHERE result.series = ?1 AND result.avg > 0 AND coalesce(run.start_time <= ?2, 1)
ORDER BY result.id DESC
LIMIT ?3
