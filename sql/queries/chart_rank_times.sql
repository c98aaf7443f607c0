-- Only the clients of format 1 ask for this, and they must keep working with a newer server.
-- Where the time of each rank of world :world went.
SELECT rank, ranks.wall_time, ranks.mpi_time, sync_time, estimated_time
FROM selected_part
CROSS JOIN part_node ON part_node.part = selected_part.id AND selected_part.world = :world
CROSS JOIN bundle_ranks(part_node.bundle) AS ranks
WHERE ranks.world = :world AND ranks.mpi_time IS NOT NULL
