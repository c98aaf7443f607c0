-- As chart_rank_matrix.sql, between blocks of 2^:shift nodes in the order of chart_nodes.sql.
WITH member AS (
    SELECT bundle.id AS bundle, bundle.node,
           min(CAST(part_node.rank_list AS INTEGER)) OVER (PARTITION BY bundle.node) AS first_rank
    FROM selected_part
    CROSS JOIN part_node ON part_node.part = selected_part.id AND selected_part.world = :world
    CROSS JOIN bundle ON bundle.id = part_node.bundle
    WHERE bundle.node <> ''
), place AS (
    SELECT bundle, node, dense_rank() OVER (ORDER BY first_rank, node) - 1 >> :shift AS block
    FROM member
)
SELECT kind, :shift AS shift, own.block, peer.block AS peer_block,
       exact_sum(messages) AS messages, exact_sum(bytes) AS bytes, max(bytes) AS pair_bytes
FROM place AS own
CROSS JOIN bundle_node_peers(own.bundle) AS flow
LEFT JOIN (SELECT DISTINCT node, block FROM place) AS peer ON peer.node = flow.peer_node
WHERE flow.world = :world
GROUP BY kind, own.block, peer.block
