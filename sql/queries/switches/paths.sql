-- The switches above each node of world :world, from the top down: a parent has the lower id.
SELECT DISTINCT bundle.node, switch.name
FROM selected_part
CROSS JOIN part_node ON part_node.part = selected_part.id AND selected_part.world = :world
CROSS JOIN bundle ON bundle.id = part_node.bundle
CROSS JOIN bundle_switch ON bundle_switch.bundle = bundle.id
CROSS JOIN leaf_uplink ON leaf_uplink.leaf = bundle_switch.leaf
CROSS JOIN switch ON switch.id = leaf_uplink.switch
ORDER BY switch.id
