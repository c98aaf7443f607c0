-- The selection's MPI worlds, those with the most point-to-point bytes first.
SELECT world.id, world.size, world.app, min(step_label.label) AS step,
       sum(part_node.ranks) AS ranks
FROM selected_step
CROSS JOIN step_label ON step_label.id = selected_step.id
CROSS JOIN part ON part.step = selected_step.id
CROSS JOIN world ON world.id = part.world
CROSS JOIN part_node ON part_node.part = part.id
GROUP BY world.id
ORDER BY total(part_node.p2p_sent_bytes) DESC, total(part_node.wall_time) DESC, world.id
