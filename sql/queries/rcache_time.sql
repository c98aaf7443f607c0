WITH point AS (
    SELECT bundle.step, cache, slot, start_ms, end_ms, processes, regions, bytes, unreleased, hits,
           misses, evictions, invalidations, top_regions, top_bytes, hits_approximate
    FROM selected_step
    CROSS JOIN bundle ON bundle.step = selected_step.id AND :rank IS NULL
    CROSS JOIN bundle_rcache_node_series(bundle.id)
    UNION ALL
    SELECT bundle.step, cache, slot, start_ms, end_ms, processes, regions, bytes, unreleased, hits,
           misses, evictions, invalidations, top_regions, top_bytes, hits_approximate
    FROM selected_step
    CROSS JOIN bundle ON bundle.step = selected_step.id AND :rank IS NOT NULL
    CROSS JOIN bundle_rcache_series(bundle.id)
    WHERE rank = :rank
), summed AS (
    SELECT step, cache, slot, min(start_ms) AS start_ms, max(end_ms) AS end_ms,
           sum(processes) AS processes, exact_sum(regions) AS regions, exact_sum(bytes) AS bytes,
           exact_sum(unreleased) AS unreleased, exact_sum(hits) AS hits, exact_sum(misses) AS misses,
           exact_sum(evictions) AS evictions, exact_sum(invalidations) AS invalidations,
           max(top_regions) AS top_regions, max(top_bytes) AS top_bytes,
           max(hits_approximate) AS hits_approximate
    FROM point
    WHERE :cache IS NULL OR cache = :cache
    GROUP BY step, cache, slot
)
SELECT step_label.label AS JobID, cache AS Cache, start_ms / 1000 AS Start,
       round(end_ms / 1000.0 - step.start_time, 3) AS Time,
       (end_ms - start_ms) / 1000.0 AS Interval, processes AS Processes,
       regions AS Regions, bytes AS Bytes, unreleased AS Unreleased,
       top_regions AS MaxRegions, top_bytes AS MaxBytes,
       hits AS Hits, misses AS Misses, 100.0 * hits / (hits + misses) AS HitPct,
       evictions AS Evictions, 1000.0 * evictions / (end_ms - start_ms) AS EvictionRate,
       invalidations AS Invalidations,
       CASE WHEN hits IS NOT NULL THEN hits_approximate END AS HitsApproximate
FROM summed
CROSS JOIN step ON step.id = summed.step
CROSS JOIN step_label ON step_label.id = step.id
ORDER BY step.id, cache, slot
