-- What world :world would send between nodes and switches; see store/tables/crossing.c.
SELECT exact_sum(crossing.offnode_bytes) AS offnode_bytes,
       exact_sum(offswitch_bytes) AS offswitch_bytes
FROM selected_part
CROSS JOIN part_node ON part_node.part = selected_part.id AND selected_part.world = :world
CROSS JOIN bundle_crossing(part_node.bundle, :node_of_rank, :leaf_of_node) AS crossing
WHERE crossing.world = :world
