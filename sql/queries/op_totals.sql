-- Each operation over all communicators. A tiny transfer has less than 256 bytes.
-- Findings of slowness judge by returned_time, since the rest is a hang.
SELECT operation.name AS Op, class AS Class, exact_sum(calls) AS Calls,
       exact_sum(transfers) AS Transfers, exact_sum(sent_bytes) AS SentBytes,
       exact_sum(recv_bytes) AS RecvBytes, exact_sum(comm_op.time) AS Time,
       (exact_sum(comm_op.time) - total(stuck_time)) / exact_sum(calls) AS AvgTime,
       exact_sum(comm_op.time) - total(stuck_time) AS returned_time, max(estimated) AS estimated,
       CASE WHEN operation.name GLOB '*probe' OR class NOT IN ('p2p', 'coll') THEN 0
            WHEN operation.name GLOB 'MPI_I*' THEN total(calls)
            WHEN operation.name GLOB '*_init' THEN total(transfers) ELSE 0 END AS requests,
       total((SELECT total(count) FROM comm_size
              WHERE comm = comm_op.comm AND op = comm_op.op AND bin <= 8)) AS tiny
FROM selected_part
CROSS JOIN comm ON comm.part = selected_part.id
CROSS JOIN comm_op ON comm_op.comm = comm.id
CROSS JOIN operation ON operation.id = comm_op.op
GROUP BY op
