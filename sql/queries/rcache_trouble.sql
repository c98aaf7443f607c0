-- One row for each kind, or with :per_step for each kind and step. The bare columns come from the
-- row that has the highest amount.
SELECT kind, max(amount) AS amount, reference, rank, cache, ucx, hits_approximate,
       sum(rcache_trouble.processes) AS processes,
       CASE count(seconds) WHEN count(*) THEN sum(seconds) END AS seconds, rcache_trouble.step
FROM selected_step
CROSS JOIN rcache_trouble ON rcache_trouble.step = selected_step.id
CROSS JOIN step_rcache ON step_rcache.step = selected_step.id
GROUP BY kind, CASE WHEN :per_step THEN rcache_trouble.step END
ORDER BY kind
