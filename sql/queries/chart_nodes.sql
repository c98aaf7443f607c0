-- The nodes of world :world, in the order of their first ranks.
SELECT bundle.node, group_concat(part_node.rank_list) AS rank_list
FROM selected_part
CROSS JOIN part_node ON part_node.part = selected_part.id AND selected_part.world = :world
CROSS JOIN bundle ON bundle.id = part_node.bundle
WHERE bundle.node <> ''
GROUP BY bundle.node
ORDER BY min(CAST(part_node.rank_list AS INTEGER)), bundle.node
