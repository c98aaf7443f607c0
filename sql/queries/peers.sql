-- Traffic between ranks, of the enum peer_kind :kind. One-sided traffic is two kinds, and its
-- bytes go from Src to Dst also where Dst fetched them (kind 2). :comm keeps one name, and :rank
-- the pairs that include one rank.
SELECT label AS JobID, number AS World, src AS Src, dst AS Dst, messages AS Msgs, bytes AS Bytes,
       bytes / messages AS AvgBytes
FROM (
    SELECT world, CASE kind WHEN 2 THEN peer ELSE rank END AS src,
           CASE kind WHEN 2 THEN rank ELSE peer END AS dst,
           exact_sum(messages) AS messages, exact_sum(bytes) AS bytes
    FROM selected_step
    CROSS JOIN bundle ON bundle.step = selected_step.id
    CROSS JOIN bundle_peers(bundle.id) AS record
    WHERE (kind = :kind OR (kind = 2 AND :kind = 1))
      AND (:rank IS NULL OR :rank IN (rank, peer))
      AND (:comm IS NULL OR (world, comm) IN (SELECT world, key FROM selected_comm WHERE name = :comm))
    GROUP BY 1, 2, 3
) AS pair CROSS JOIN selected_world AS world ON world.id = pair.world
ORDER BY number, src, dst
