-- Traffic between blocks of ranks in world :world; see collector/store/tables/peer_blocks.c.
SELECT kind, shift, block, peer_block, exact_sum(messages) AS messages, exact_sum(bytes) AS bytes
FROM selected_step
CROSS JOIN part ON part.step = selected_step.id AND part.world = :world
CROSS JOIN part_node ON part_node.part = part.id
CROSS JOIN bundle_peer_blocks(part_node.bundle) AS blocks
WHERE blocks.world = :world
GROUP BY kind, shift, block, peer_block
