-- Point-to-point bytes between the ranks of world :world. A pair may repeat; its rows add up.
-- For :most_peers and left_out, see store/tables/heavy_peers.c.
SELECT rank, peer, bytes, left_out
FROM selected_part
CROSS JOIN part_node ON part_node.part = selected_part.id AND selected_part.world = :world
CROSS JOIN bundle_heavy_peers(part_node.bundle, :most_peers) AS peers
WHERE peers.world = :world
