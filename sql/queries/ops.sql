-- A row for each communicator and operation. :comm keeps the communicators of one name, :fold
-- joins those of one name and size, and :by_op joins all. With :spread it opens the bundles, for
-- each rank's time; that is given only if they still hold all the calls.
WITH whole AS (
    SELECT whole.*, number, label,
           CASE WHEN :by_op THEN 0
                WHEN :fold THEN printf('%d %d %s', number, whole.size, whole.name)
                ELSE whole.id END AS batch
    FROM selected_comm AS whole CROSS JOIN selected_world AS world ON world.id = whole.world
    WHERE :comm IS NULL OR whole.name = :comm
), of_rank AS (
    SELECT batch, op, rank, exact_sum(calls) AS calls, exact_sum(time) AS time,
           row_number() OVER (PARTITION BY batch, op ORDER BY exact_sum(time) DESC, rank) AS place
    FROM selected_step
    CROSS JOIN bundle ON bundle.step = selected_step.id
    CROSS JOIN bundle_ops(bundle.id) AS record
    CROSS JOIN whole ON whole.world = record.world AND whole.key = record.comm
    WHERE :spread
    GROUP BY batch, op, record.world, rank
), spread AS (
    SELECT batch, op AS spread_op, exact_sum(calls) AS all_calls, count(*) AS callers,
           min(time) AS least, max(time) AS most,
           max(CASE WHEN place = 1 AND time IS NOT NULL THEN rank END) AS most_rank
    FROM of_rank GROUP BY batch, op
)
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
       (exact_sum(comm_op.time) - total(stuck_time)) / exact_sum(calls) AS AvgTime,
       CASE WHEN all_calls = exact_sum(calls) THEN least END AS MinRankTime,
       CASE WHEN all_calls = exact_sum(calls) THEN most END AS MaxRankTime,
       CASE WHEN all_calls = exact_sum(calls) THEN most_rank END AS MaxRank,
       CASE WHEN all_calls = exact_sum(calls) THEN callers END AS Ranks,
       CASE WHEN count(longest) = count(*) THEN nullif(max(longest), 0) END AS LongestCall,
       exact_sum(read_bytes) AS ReadBytes, exact_sum(written_bytes) AS WrittenBytes,
       max(estimated) AS estimated, min(whole.id) AS comm
FROM whole
CROSS JOIN part ON part.world = whole.world AND +part.step IN selected_step
CROSS JOIN comm ON comm.part = part.id AND comm.key = whole.key
CROSS JOIN comm_op ON comm_op.comm = comm.id
CROSS JOIN operation ON operation.id = comm_op.op
LEFT JOIN spread ON spread.batch = whole.batch AND spread_op = op
GROUP BY whole.batch, op
ORDER BY CASE WHEN :by_op THEN op END, number, whole.size DESC, whole.name <> 'MPI_COMM_WORLD',
         whole.name, CASE WHEN :fold THEN 0 ELSE CAST(whole.members AS INTEGER) END,
         CASE WHEN :fold THEN 0 ELSE whole.id END, op
