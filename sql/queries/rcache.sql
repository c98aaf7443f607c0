SELECT step_label.label AS JobID, rank AS Rank, bundle.node AS Node, pid AS PID, ucx AS UCX,
       cache AS Cache, coalesce(rcache_state.name, 'no UCX') AS State, instances AS Instances,
       regions AS Regions, bytes AS Bytes, peak_regions AS PeakRegions, peak_bytes AS PeakBytes,
       max_regions AS RegionLimit, max_bytes AS ByteLimit,
       unreleased AS Unreleased, peak_unreleased AS PeakUnreleased,
       max_unreleased AS UnreleasedLimit, peak_queued AS PeakQueued,
       hits AS Hits, misses AS Misses, 100.0 * hits / (hits + misses) AS HitPct,
       evictions AS Evictions, evictions / lifetime AS EvictionRate,
       invalidations AS Invalidations, failures AS Failures,
       register_time AS RegisterTime, lifetime AS Lifetime,
       peak_pinned AS PeakPinned, peak_locked AS PeakLocked, lock_limit AS LockLimit,
       CASE WHEN hits IS NOT NULL THEN hits_approximate END AS HitsApproximate,
       rcache_state.name = 'sampled' AS sampled
FROM selected_step
CROSS JOIN step_label ON step_label.id = selected_step.id
CROSS JOIN bundle ON bundle.step = selected_step.id
CROSS JOIN bundle_rcache(bundle.id)
LEFT JOIN rcache_state ON rcache_state.id = state
WHERE (:rank IS NULL OR rank = :rank) AND (:cache IS NULL OR cache = :cache)
ORDER BY selected_step.id, rank, bundle.node, pid, cache
