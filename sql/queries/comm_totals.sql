-- The communicators of one name and size that were used, summed over all worlds.
SELECT whole.name AS Comm, whole.size AS Size, sum(whole.id = comm.id) AS Count,
       exact_sum(p2p_msgs) AS P2PMsgs, exact_sum(p2p_bytes) AS P2PBytes,
       exact_sum(coll_bytes) AS CollBytes, exact_sum(time) AS Time,
       total(estimated_time) > 0.01 * total(time) AS estimated
FROM selected_part CROSS JOIN comm ON comm.part = selected_part.id
CROSS JOIN selected_comm AS whole ON whole.world = selected_part.world AND whole.key = comm.key
WHERE whole.kind <> 'none' AND (spans_steps OR EXISTS (SELECT 1 FROM comm_op WHERE comm = comm.id))
GROUP BY whole.name, whole.size
