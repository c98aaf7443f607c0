-- Point-to-point bytes between the ranks of world :world. A pair may repeat; its rows add up.
SELECT rank, peer, bytes
FROM selected_step
CROSS JOIN part ON part.step = selected_step.id AND part.world = :world
CROSS JOIN part_node ON part_node.part = part.id
CROSS JOIN bundle_peers(part_node.bundle) AS peers
WHERE peers.world = :world AND kind = 0
