INSERT INTO step_rcache (step, state, ucx, processes, caches, peak_regions, peak_bytes, peak_pinned,
                         hits, misses, evictions, invalidations, hits_approximate, interval_ms)
VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11, ?12, ?13, ?14)
ON CONFLICT (step) DO UPDATE
SET state = max(state, ?2),
    ucx = coalesce(min(ucx, ?3), ucx, ?3),
    processes = processes + ?4,
    caches = caches + ?5,
    peak_regions = coalesce(max(peak_regions, ?6), peak_regions, ?6),
    peak_bytes = coalesce(max(peak_bytes, ?7), peak_bytes, ?7),
    peak_pinned = coalesce(max(peak_pinned, ?8), peak_pinned, ?8),
    hits = CASE WHEN ?5 = 0 THEN hits WHEN caches = 0 THEN ?9 ELSE hits + ?9 END,
    misses = CASE WHEN ?5 = 0 THEN misses WHEN caches = 0 THEN ?10 ELSE misses + ?10 END,
    evictions = CASE WHEN ?5 = 0 THEN evictions WHEN caches = 0 THEN ?11 ELSE evictions + ?11 END,
    invalidations = CASE WHEN ?5 = 0 THEN invalidations WHEN caches = 0 THEN ?12
                         ELSE invalidations + ?12 END,
    hits_approximate = max(hits_approximate, ?13),
    interval_ms = max(interval_ms, ?14)
