-- One side of a comparison. Communicators go by name, which is what stays the same between runs.
-- A row for each name and operation, or with :per_comm for each name.
SELECT whole.name AS Comm,
       CASE WHEN NOT coalesce(:per_comm, 0) THEN operation.name END AS Op,
       CASE WHEN NOT coalesce(:per_comm, 0) THEN class END AS class,
       exact_sum(calls) AS Calls, exact_sum(sent_bytes) AS Bytes, exact_sum(comm_op.time) AS Time,
       total(comm_op.time * estimated) > 0.01 * total(comm_op.time) AS estimated
FROM selected_comm AS whole
CROSS JOIN part ON part.world = whole.world AND +part.step IN selected_step
CROSS JOIN comm ON comm.part = part.id AND comm.key = whole.key
CROSS JOIN comm_op ON comm_op.comm = comm.id
CROSS JOIN operation ON operation.id = comm_op.op
GROUP BY 1, 2
