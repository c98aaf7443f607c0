-- Only the clients of format 1 ask for this, and they must keep working with a newer server.
-- For each world, the rank and the node with the least time in MPI, and for each of the two the
-- least time of any other rank.
WITH placed AS (
    SELECT world, part_node.*, mpi_time / ranks AS mean,
           row_number() OVER (PARTITION BY world ORDER BY least_mpi_time) AS rank_place,
           row_number() OVER (PARTITION BY world ORDER BY mpi_time / ranks) AS node_place
    FROM selected_part CROSS JOIN part_node ON part_node.part = selected_part.id
), whole AS (
    SELECT world, sum(ranks) AS ranks, exact_sum(wall_time) / sum(ranks) AS wall_time,
           exact_sum(mpi_time) AS mpi_time,
           min(least_mpi_time) AS rank_time,
           min(CASE rank_place WHEN 1 THEN second_mpi_time ELSE least_mpi_time END) AS next_rank_time,
           max(CASE rank_place WHEN 1 THEN least_mpi_rank END) AS rank,
           max(CASE rank_place WHEN 1 THEN bundle END) AS rank_bundle,
           min(mean) AS node_time,
           min(CASE WHEN node_place > 1 THEN least_mpi_time END) AS next_node_time,
           max(CASE node_place WHEN 1 THEN bundle END) AS node_bundle,
           max(CASE node_place WHEN 1 THEN ranks END) AS node_ranks,
           max(CASE node_place WHEN 1 THEN rank_list END) AS node_rank_list
    FROM placed GROUP BY world
)
SELECT whole.*, label, threaded, unevenly_paused,
       (SELECT node FROM bundle WHERE id = rank_bundle) AS rank_node,
       (SELECT node FROM bundle WHERE id = node_bundle) AS node,
       EXISTS (SELECT 1 FROM part CROSS JOIN part_stop ON part_stop.part = part.id
               WHERE part.world = whole.world) AS cut_short
FROM whole CROSS JOIN selected_world AS world ON world.id = whole.world
CROSS JOIN selected_evenness AS evenness ON evenness.world = whole.world
