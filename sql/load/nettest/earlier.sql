-- The last :limit results of series :series that have a figure, leaving out any that began after
-- :start_time.
SELECT result.avg, result.loaded_avg
FROM nettest_result AS result CROSS JOIN nettest_run AS run ON run.id = result.run
WHERE result.series = :series AND result.avg > 0 AND coalesce(run.start_time <= :start_time, 1)
ORDER BY result.id DESC
LIMIT :limit
