-- Each operation over all communicators.
SELECT operation.name AS Op, class AS Class, exact_sum(calls) AS Calls,
       exact_sum(transfers) AS Transfers, exact_sum(sent_bytes) AS SentBytes,
       exact_sum(recv_bytes) AS RecvBytes, exact_sum(comm_op.time) AS Time,
       (exact_sum(comm_op.time) - total(stuck_time)) / exact_sum(calls) AS AvgTime,
       max(estimated) AS estimated
FROM selected_part
CROSS JOIN comm ON comm.part = selected_part.id
CROSS JOIN comm_op ON comm_op.comm = comm.id
CROSS JOIN operation ON operation.id = comm_op.op
GROUP BY op
