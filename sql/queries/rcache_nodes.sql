-- Caches that never held anything have no figures, and must not make a node's sums unknown.
SELECT step_label.label AS JobID, node AS Node, cache AS Cache,
       coalesce((SELECT name FROM rcache_state WHERE id = state), 'no UCX') AS State,
       processes AS Processes, regions AS Regions, bytes AS Bytes,
       peak_regions AS PeakRegions, peak_bytes AS PeakBytes, peak_unreleased AS PeakUnreleased,
       hits AS Hits, misses AS Misses, 100.0 * hits / (hits + misses) AS HitPct,
       evictions AS Evictions, evictions / lifetime AS EvictionRate,
       invalidations AS Invalidations, failures AS Failures, register_time AS RegisterTime,
       peak_pinned AS PeakPinned, peak_locked AS PeakLocked, lock_limit AS LockLimit,
       CASE WHEN hits IS NOT NULL THEN hits_approximate END AS HitsApproximate, sampled
FROM (SELECT bundle.step, bundle.node, cache, max(state) AS state, count(*) AS processes,
             present_sum(regions) AS regions, present_sum(bytes) AS bytes,
             max(peak_regions) AS peak_regions, max(peak_bytes) AS peak_bytes,
             max(peak_unreleased) AS peak_unreleased,
             CASE count(hits) WHEN count(regions) THEN present_sum(hits) END AS hits,
             CASE count(misses) WHEN count(regions) THEN present_sum(misses) END AS misses,
             CASE count(evictions) WHEN count(regions) THEN present_sum(evictions) END AS evictions,
             CASE count(invalidations) WHEN count(regions) THEN present_sum(invalidations)
             END AS invalidations,
             CASE count(failures) WHEN count(regions) THEN present_sum(failures) END AS failures,
             CASE count(register_time) WHEN count(regions) THEN sum(register_time)
             END AS register_time,
             round(max(start_time + lifetime) - min(start_time), 3) AS lifetime,
             max(peak_pinned) AS peak_pinned, max(peak_locked) AS peak_locked,
             min(lock_limit) AS lock_limit, max(hits_approximate) AS hits_approximate,
             count(misses) < count(regions) AS sampled
      FROM selected_step
      CROSS JOIN bundle ON bundle.step = selected_step.id
      CROSS JOIN bundle_rcache(bundle.id)
      WHERE (:rank IS NULL OR rank = :rank) AND (:cache IS NULL OR cache = :cache)
      GROUP BY bundle.id, cache, CASE WHEN cache IS NULL THEN state END)
CROSS JOIN step_label ON step_label.id = step
ORDER BY step, length(node), node, cache
