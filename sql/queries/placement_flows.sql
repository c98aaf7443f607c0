-- Point-to-point bytes between the ranks of world :world. A pair may repeat; its rows add up.
SELECT rank, peer, bytes
FROM selected_part
CROSS JOIN part_node ON part_node.part = selected_part.id AND selected_part.world = :world
CROSS JOIN bundle_peers(part_node.bundle) AS peers
WHERE peers.world = :world AND kind = 0
