-- One row for each kind of trouble with links, or with :per_step for each kind and step. The bare
-- columns come from the worst link. A link's fellows are those of the same name and model on the
-- step's other nodes: one node's adapters, and a site's generations of them, may differ on purpose.
WITH link AS (
    SELECT bundle.step, node, node_port.*
    FROM selected_step CROSS JOIN link_suspect ON link_suspect.step = selected_step.id
    CROSS JOIN bundle ON bundle.step = selected_step.id
    CROSS JOIN node_port ON node_port.bundle = bundle.id
), ranked AS (
    SELECT step, node, device, model, rate, matters,
           row_number() OVER (PARTITION BY step, device, model ORDER BY rate DESC) AS place,
           count(*) OVER (PARTITION BY step, device, model) AS links
    FROM link WHERE rate > 0
), compared AS (
    -- The usual rate is the highest that half of them reach.
    SELECT *, max(CASE WHEN 2 * place >= links THEN rate END)
                  OVER (PARTITION BY step, device, model) AS usual_rate
    FROM ranked
), troubled AS (
    SELECT step, node, device, trouble, mishaps, NULL AS rate, NULL AS usual_rate,
           CASE trouble WHEN 'down' THEN link_downs WHEN 'errors' THEN errors ELSE retries END
               AS amount,
           CASE trouble WHEN 'errors' THEN sent_packets + recv_packets ELSE sent_packets END
               AS packets,
           at_least & CASE trouble WHEN 'down' THEN 8 WHEN 'errors' THEN 1 ELSE 4 END AS is_bound
    FROM link WHERE trouble IS NOT NULL
    UNION ALL
    SELECT step, node, device, 'slow', NULL, rate, usual_rate, 1.0 * usual_rate / rate, NULL, 0
    FROM compared WHERE rate < usual_rate AND matters
)
SELECT trouble, max(amount) AS amount, is_bound, packets, mishaps, rate, usual_rate, node, device,
       group_concat(DISTINCT node) AS nodes, step,
       (SELECT label FROM step_label WHERE id = step) AS label
FROM troubled
GROUP BY trouble, CASE WHEN :per_step THEN step END
ORDER BY trouble
