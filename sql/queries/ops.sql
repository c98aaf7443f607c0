-- A row for each communicator and operation. :comm keeps the communicators of one name, :fold
-- joins those of one name and size, and :by_op joins all.
SELECT CASE WHEN min(number) = max(number) THEN label END AS JobID,
       CASE WHEN min(number) = max(number) THEN number END AS World,
       CASE WHEN :by_op THEN :comm ELSE whole.name END AS Comm,
       CASE WHEN min(whole.size) = max(whole.size) THEN whole.size END AS Size,
       CASE WHEN min(whole.id) = max(whole.id) THEN whole.members END AS Members,
       operation.name AS Op, class AS Class,
       exact_sum(calls) AS Calls,
       CASE WHEN class IN ('p2p', 'coll', 'rma') THEN exact_sum(transfers) END AS Transfers,
       exact_sum(sent_bytes) AS SentBytes, exact_sum(recv_bytes) AS RecvBytes,
       exact_sum(comm_op.time) AS Time,
       exact_sum(comm_op.time) / exact_sum(calls) AS AvgTime,
       max(estimated) AS estimated, min(whole.id) AS comm
FROM selected_comm AS whole
CROSS JOIN selected_world AS world ON world.id = whole.world
CROSS JOIN part ON part.world = whole.world AND +part.step IN selected_step
CROSS JOIN comm ON comm.part = part.id AND comm.key = whole.key
CROSS JOIN comm_op ON comm_op.comm = comm.id
CROSS JOIN operation ON operation.id = comm_op.op
WHERE :comm IS NULL OR whole.name = :comm
GROUP BY CASE WHEN :by_op THEN 0
              WHEN :fold THEN printf('%d %d %s', number, whole.size, whole.name)
              ELSE whole.id END, op
ORDER BY CASE WHEN :by_op THEN op END, number, whole.size DESC, whole.name <> 'MPI_COMM_WORLD',
         whole.name, CASE WHEN :fold THEN 0 ELSE CAST(whole.members AS INTEGER) END,
         CASE WHEN :fold THEN 0 ELSE whole.id END, op
