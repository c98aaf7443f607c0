SELECT step_label.label AS JobID, cache AS Cache, min_bytes AS MinBytes, max_bytes AS MaxBytes,
       exact_sum(regions) AS Regions, exact_sum(registrations) AS Registrations
FROM selected_step
CROSS JOIN step_label ON step_label.id = selected_step.id
CROSS JOIN bundle ON bundle.step = selected_step.id
CROSS JOIN bundle_rcache_sizes(bundle.id)
WHERE (:rank IS NULL OR rank = :rank) AND (:cache IS NULL OR cache = :cache)
GROUP BY selected_step.id, cache, min_bytes, max_bytes
ORDER BY selected_step.id, cache, min_bytes
