SELECT bundle.node, part_node.rank_list, bundle_switch.leaf
FROM part
CROSS JOIN part_node ON part_node.part = part.id
CROSS JOIN bundle ON bundle.id = part_node.bundle
LEFT JOIN bundle_switch ON bundle_switch.bundle = bundle.id
WHERE part.world = :world
