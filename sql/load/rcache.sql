INSERT INTO step_rcache (step, state, ucx, processes, caches, peak_regions, peak_bytes, peak_pinned,
                         hits, misses, evictions, invalidations, hits_approximate, interval_ms)
VALUES (:step, :state, :ucx, :processes, :caches, :peak_regions, :peak_bytes, :peak_pinned, :hits,
        :misses, :evictions, :invalidations, :hits_approximate, :interval_ms)
ON CONFLICT (step) DO UPDATE
SET state = max(state, :state),
    ucx = coalesce(min(ucx, :ucx), ucx, :ucx),
    processes = processes + :processes,
    caches = caches + :caches,
    peak_regions = coalesce(max(peak_regions, :peak_regions), peak_regions, :peak_regions),
    peak_bytes = coalesce(max(peak_bytes, :peak_bytes), peak_bytes, :peak_bytes),
    peak_pinned = coalesce(max(peak_pinned, :peak_pinned), peak_pinned, :peak_pinned),
    hits = CASE WHEN :caches = 0 THEN hits WHEN caches = 0 THEN :hits ELSE hits + :hits END,
    misses = CASE WHEN :caches = 0 THEN misses WHEN caches = 0 THEN :misses
        ELSE misses + :misses END,
    evictions = CASE WHEN :caches = 0 THEN evictions WHEN caches = 0 THEN :evictions
        ELSE evictions + :evictions END,
    invalidations = CASE WHEN :caches = 0 THEN invalidations WHEN caches = 0 THEN :invalidations
                         ELSE invalidations + :invalidations END,
    hits_approximate = max(hits_approximate, :hits_approximate),
    interval_ms = max(interval_ms, :interval_ms)
