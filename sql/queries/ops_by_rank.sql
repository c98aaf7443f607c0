-- A row for each rank and operation, over all communicators or those named :comm.
SELECT label AS JobID, number AS World, rank AS Rank, nullif(node, '') AS Node,
       CASE WHEN min(whole.name) = max(whole.name) THEN whole.name END AS Comm,
       operation.name AS Op, class AS Class, exact_sum(calls) AS Calls,
       CASE WHEN class IN ('p2p', 'coll', 'rma') THEN exact_sum(transfers) END AS Transfers,
       exact_sum(sent_bytes) AS SentBytes, exact_sum(recv_bytes) AS RecvBytes,
       exact_sum(time) AS Time, (exact_sum(time) - total(stuck_time)) / exact_sum(calls) AS AvgTime,
       nullif(max(longest), 0) AS LongestCall, exact_sum(read_bytes) AS ReadBytes,
       exact_sum(written_bytes) AS WrittenBytes, max(estimated) AS estimated
FROM selected_step
CROSS JOIN bundle ON bundle.step = selected_step.id
CROSS JOIN bundle_ops(bundle.id) AS record
CROSS JOIN selected_comm AS whole ON whole.world = record.world AND whole.key = record.comm
CROSS JOIN selected_world AS world ON world.id = record.world
CROSS JOIN operation ON operation.id = record.op
WHERE :comm IS NULL OR whole.name = :comm
GROUP BY number, rank, op
ORDER BY number, rank, op
