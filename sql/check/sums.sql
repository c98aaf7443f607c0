-- Figures that are stored twice must agree.
SELECT printf('step %s: its totals are not those of its nodes', label) AS fault
FROM step CROSS JOIN step_label USING (id)
WHERE nodes_loaded <> (SELECT count(*) FROM bundle WHERE bundle.step = step.id)
   OR EXISTS (
       SELECT 1 FROM (
           SELECT total(ranks) AS ranks, total(p2p_sent_bytes) AS bytes
           FROM part CROSS JOIN part_node ON part_node.part = part.id
           WHERE part.step = step.id) AS nodes
       WHERE nodes.ranks <> step.ranks OR (p2p_bytes < 1 << 53 AND nodes.bytes <> p2p_bytes))
UNION ALL
SELECT printf('job %s: it is not counted once in the rollups', label)
FROM job_label
WHERE (SELECT total(jobs) FROM usage_share WHERE job = job_label.id) <> 1
UNION ALL
SELECT printf('%s: the rollups of the month are not those of its days', month)
FROM (SELECT substr(period, 1, 7) AS month, CASE span WHEN 'day' THEN 1 ELSE -1 END AS sign, *
      FROM usage)
GROUP BY month
HAVING sum(sign * jobs) OR sum(sign * steps) OR sum(sign * p2p_gb) OR sum(sign * p2p_rest)
