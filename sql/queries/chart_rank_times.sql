-- Where the time of each rank of world :world went.
SELECT rank, ranks.wall_time, ranks.mpi_time, sync_time, estimated_time
FROM selected_step
CROSS JOIN part ON part.step = selected_step.id AND part.world = :world
CROSS JOIN part_node ON part_node.part = part.id
CROSS JOIN bundle_ranks(part_node.bundle) AS ranks
WHERE ranks.world = :world AND ranks.mpi_time IS NOT NULL
