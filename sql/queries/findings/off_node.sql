-- Only the clients of format 1 ask for this, and they must keep working with a newer server.
-- For each world on several nodes, where its point-to-point bytes went and how long they took.
SELECT label, sum(ranks) AS ranks, count(*) AS nodes, rank_wall_time * sum(ranks) AS wall_time,
       p2p_bytes, offnode_bytes,
       (SELECT total(comm_op.time)
        FROM part
        CROSS JOIN comm ON comm.part = part.id
        CROSS JOIN comm_op ON comm_op.comm = comm.id
        WHERE part.world = world.id AND +part.step IN selected_step
          AND +op IN (SELECT id FROM operation WHERE class IN ('p2p', 'wait'))) AS p2p_time
FROM (SELECT world, exact_sum(p2p_bytes) AS p2p_bytes, exact_sum(offnode_bytes) AS offnode_bytes
      FROM selected_part CROSS JOIN comm ON comm.part = selected_part.id
      WHERE p2p_bytes > 0 GROUP BY world) AS traffic
CROSS JOIN selected_world AS world ON world.id = traffic.world
CROSS JOIN part ON part.world = world.id AND +part.step IN selected_step
CROSS JOIN part_node ON part_node.part = part.id
WHERE offnode_bytes >= :least_share * p2p_bytes
GROUP BY world.id
