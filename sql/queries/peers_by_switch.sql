-- As peers_by_node.sql, between leaf switches. What stays on a node reaches no switch, and is left
-- out.
SELECT label AS JobID, number AS World, src.name AS Src, dst.name AS Dst, messages AS Msgs,
       bytes AS Bytes, bytes / messages AS AvgBytes
FROM (
    SELECT world, CASE kind WHEN 2 THEN peer_leaf ELSE leaf END AS src,
           CASE kind WHEN 2 THEN leaf ELSE peer_leaf END AS dst,
           exact_sum(messages) AS messages, exact_sum(bytes) AS bytes
    FROM selected_step
    CROSS JOIN bundle ON bundle.step = selected_step.id
    LEFT JOIN bundle_switch ON bundle_switch.bundle = bundle.id
    CROSS JOIN bundle_node_peers(bundle.id) AS record
    WHERE (kind = :kind OR (kind = 2 AND :kind = 1)) AND peer_node IS NOT record.node
    GROUP BY 1, 2, 3
) AS pair CROSS JOIN selected_world AS world ON world.id = pair.world
LEFT JOIN switch AS src ON src.id = pair.src
LEFT JOIN switch AS dst ON dst.id = pair.dst
ORDER BY number, length(src.name), src.name, length(dst.name), dst.name
