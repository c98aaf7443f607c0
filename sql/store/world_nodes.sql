SELECT bundle.node, part_node.rank_list
FROM part
CROSS JOIN part_node ON part_node.part = part.id
CROSS JOIN bundle ON bundle.id = part_node.bundle
WHERE part.world = :world
