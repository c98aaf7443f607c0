-- As chart_rank_matrix.sql, between blocks of 2^:shift nodes in the order of chart_nodes.sql.
WITH place AS (
    SELECT bundle.node,
           row_number() OVER (ORDER BY min(CAST(part_node.rank_list AS INTEGER)), bundle.node) - 1
               >> :shift AS block
    FROM selected_part
    CROSS JOIN part_node ON part_node.part = selected_part.id AND selected_part.world = :world
    CROSS JOIN bundle ON bundle.id = part_node.bundle
    WHERE bundle.node <> ''
    GROUP BY bundle.node
)
SELECT kind, :shift AS shift, own.block, peer.block AS peer_block,
       exact_sum(messages) AS messages, exact_sum(bytes) AS bytes
FROM selected_part
CROSS JOIN part_node ON part_node.part = selected_part.id AND selected_part.world = :world
CROSS JOIN bundle_node_peers(part_node.bundle) AS flow
CROSS JOIN place AS own ON own.node = flow.node
LEFT JOIN place AS peer ON peer.node = flow.peer_node
WHERE flow.world = :world
GROUP BY kind, own.block, peer.block
