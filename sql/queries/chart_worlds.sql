-- The selection's MPI worlds, those with the most point-to-point bytes first.
SELECT world.id, size, app, label, ranks, number
FROM (SELECT world, sum(ranks) AS ranks, total(p2p_sent_bytes) AS bytes, total(wall_time) AS time
      FROM selected_part CROSS JOIN part_node ON part_node.part = selected_part.id
      GROUP BY world) AS summed
JOIN selected_world AS world ON world.id = summed.world
ORDER BY bytes DESC, time DESC, number
