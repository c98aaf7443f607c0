-- One row for the whole selection. state is NULL if no step asked for rcache, which is part 8.
SELECT coalesce((SELECT name FROM rcache_state WHERE id = state),
                CASE WHEN NOT asked THEN NULL WHEN incomplete THEN 'unavailable' ELSE 'no UCX' END)
           AS state,
       steps, ucx, processes, peak_regions, peak_bytes, peak_pinned, hits, misses, evictions,
       invalidations, hits_approximate, detail_dropped
FROM (SELECT max(state) AS state, total(parts & :monitor_rcache) > 0 AS asked,
             total(incomplete) > 0 AS incomplete, total(detail_dropped) > 0 AS detail_dropped,
             count(CASE WHEN processes > 0 OR ranks > 0 THEN 1 END) AS steps,
             min(ucx) AS ucx, sum(processes) AS processes, max(peak_regions) AS peak_regions,
             max(peak_bytes) AS peak_bytes, max(peak_pinned) AS peak_pinned,
             CASE count(hits) WHEN count(peak_regions) THEN present_sum(hits) END AS hits,
             CASE count(misses) WHEN count(peak_regions) THEN present_sum(misses) END AS misses,
             CASE count(evictions) WHEN count(peak_regions) THEN present_sum(evictions)
             END AS evictions,
             CASE count(invalidations) WHEN count(peak_regions) THEN present_sum(invalidations)
             END AS invalidations,
             max(hits_approximate) AS hits_approximate
      FROM selected_step
      CROSS JOIN step ON step.id = selected_step.id
      LEFT JOIN step_rcache ON step_rcache.step = step.id)
