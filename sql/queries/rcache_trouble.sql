-- One row for each kind. The bare columns come from the row that has the highest amount.
SELECT kind, max(amount) AS amount, reference, rank, cache, ucx, hits_approximate,
       sum(rcache_trouble.processes) AS processes,
       CASE count(seconds) WHEN count(*) THEN sum(seconds) END AS seconds
FROM selected_step
CROSS JOIN rcache_trouble ON rcache_trouble.step = selected_step.id
CROSS JOIN step_rcache ON step_rcache.step = selected_step.id
GROUP BY kind
ORDER BY kind
