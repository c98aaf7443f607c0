-- As peers.sql, between nodes. Comparing lengths first puts n9 before n10.
SELECT label AS JobID, number AS World, src AS Src, dst AS Dst, messages AS Msgs, bytes AS Bytes,
       bytes / messages AS AvgBytes
FROM (
    SELECT world, nullif(CASE kind WHEN 2 THEN peer_node ELSE record.node END, '') AS src,
           nullif(CASE kind WHEN 2 THEN record.node ELSE peer_node END, '') AS dst,
           exact_sum(messages) AS messages, exact_sum(bytes) AS bytes
    FROM selected_step
    CROSS JOIN bundle ON bundle.step = selected_step.id
    CROSS JOIN bundle_node_peers(bundle.id) AS record
    WHERE (kind = :kind OR (kind = 2 AND :kind = 1)) AND coalesce(world = :world, 1)
    GROUP BY 1, 2, 3
) AS pair CROSS JOIN selected_world AS world ON world.id = pair.world
ORDER BY number, length(src), src, length(dst), dst
