-- Traffic between blocks of ranks in world :world; see store/tables/peer_blocks.c.
SELECT kind, shift, block, peer_block, exact_sum(messages) AS messages, exact_sum(bytes) AS bytes,
       max(pair_bytes) AS pair_bytes
FROM selected_part
CROSS JOIN part_node ON part_node.part = selected_part.id AND selected_part.world = :world
CROSS JOIN bundle_peer_blocks(part_node.bundle) AS blocks
WHERE blocks.world = :world
GROUP BY kind, shift, block, peer_block
