-- What world :world sends between nodes and switches before and after a move of its ranks; see
-- store/tables/crossing.c.
SELECT is_after, exact_sum(crossing.offnode_bytes) AS offnode_bytes,
       exact_sum(offswitch_bytes) AS offswitch_bytes
FROM selected_part
CROSS JOIN part_node ON part_node.part = selected_part.id AND selected_part.world = :world
CROSS JOIN bundle_crossing(part_node.bundle, :nodes_before, :nodes_after, :leaves) AS crossing
WHERE crossing.world = :world
GROUP BY is_after ORDER BY is_after
