-- A row for each device, node and step. Names that differ in a number sort by it.
SELECT (SELECT label FROM step_label WHERE id = bundle.step) AS JobID, node AS Node,
       device AS Device, type AS Type, rate AS Rate, rate / 125e6 AS Gbps,
       sent_bytes AS SentBytes, recv_bytes AS RecvBytes,
       sent_packets AS SentPackets, recv_packets AS RecvPackets,
       round(1e5 * max(sent_bytes, recv_bytes) / rate / elapsed_ms, 4) AS BusyPct,
       errors AS Errors, retries AS Retries, drops AS Drops, link_downs AS LinkDowns,
       send_waits AS SendWaits, CASE WHEN shared THEN 'yes' ELSE 'no' END AS Shared,
       model AS Model, mishaps AS Counters, gaps AS Reason,
       at_least & 1 AS errors_bound, at_least & 2 AS drops_bound, at_least & 4 AS retries_bound,
       at_least & 8 AS link_downs_bound
FROM selected_step CROSS JOIN step ON step.id = selected_step.id
CROSS JOIN bundle ON bundle.step = step.id
CROSS JOIN node_port ON node_port.bundle = bundle.id
ORDER BY step.job, step.step_id, step.id, length(node), node, length(device), device
