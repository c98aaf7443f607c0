-- How many transfers fell in each bin of sizes, for each class of operation; with :per_op for each
-- operation, and with :per_comm for each communicator and operation. :comm keeps one name.
WITH binned AS (
    SELECT CASE WHEN :per_comm THEN whole.id END AS comm, whole.world, whole.name, whole.size,
           whole.members, class, CASE WHEN :per_comm OR :per_op THEN op END AS op, bin,
           exact_sum(count) AS count
    FROM selected_comm AS whole
    CROSS JOIN part ON part.world = whole.world AND +part.step IN selected_step
    CROSS JOIN comm ON comm.part = part.id AND comm.key = whole.key
    CROSS JOIN comm_size ON comm_size.comm = comm.id
    CROSS JOIN operation ON operation.id = comm_size.op
    WHERE :comm IS NULL OR whole.name = :comm
    GROUP BY 1, 6, 7, 8
)
SELECT label AS JobID, number AS World,
       CASE WHEN :per_comm THEN name ELSE :comm END AS Comm,
       CASE WHEN :per_comm THEN members END AS Members,
       replace(class, 'other', 'all') AS Class,
       (SELECT name FROM operation WHERE id = op) AS Op,
       CASE WHEN bin = 0 THEN 0 WHEN bin < 64 THEN 1 << (bin - 1) END AS MinBytes,
       CASE WHEN bin < 64 THEN ~(-1 << bin) END AS MaxBytes,
       count AS Count,
       round(100.0 * count / total(count) OVER (PARTITION BY comm, class, op), 4) AS Pct,
       comm, bin
FROM binned LEFT JOIN selected_world AS world ON :per_comm AND world.id = binned.world
ORDER BY number, CASE WHEN :per_comm THEN binned.size END DESC, 3,
         CASE WHEN :per_comm THEN CAST(members AS INTEGER) END, binned.comm,
         class <> 'p2p', class, op, bin
