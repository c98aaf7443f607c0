-- Traffic between ranks, of the enum peer_kind :kind. :world keeps one world, :comm one name, and
-- :rank the pairs that include one rank. The rows are in the order of World, Src and Dst.
--
-- Sorting the pairs of a dense job takes minutes and gigabytes of disk. So where each bundle holds
-- one run of consecutive ranks, the bundles are sorted instead; LIMIT makes SQLite keep that order.
-- One-sided traffic is two kinds, and its bytes go from Src to Dst also where Dst fetched them
-- (kind 2). Such a pair can be in two bundles, so it cannot be cut before it is summed.
WITH source AS (
    SELECT bundle, min(number) AS number, min(label) AS label,
           min(CAST(rank_list AS INTEGER)) AS first_rank,
           count(*) = 1 AND min(rank_list) NOT GLOB '*[,:]*' AND :kind <> 1 AS is_in_order
    FROM selected_part
    CROSS JOIN selected_world AS world ON world.id = selected_part.world
    CROSS JOIN part_node ON part_node.part = selected_part.id
    GROUP BY bundle
    HAVING :world IS NULL OR max(world.id = :world)
), planned AS (
    SELECT *, min(is_in_order) OVER () AS all_in_order FROM source
    WHERE :comm IS NULL OR :comm IN (SELECT name FROM selected_comm)
)
SELECT label AS JobID, number AS World, src AS Src, dst AS Dst, messages AS Msgs, bytes AS Bytes,
       mean_bytes AS AvgBytes, rest_rows
FROM (SELECT * FROM planned WHERE all_in_order ORDER BY number, first_rank LIMIT -1) AS planned
CROSS JOIN bundle_top_peers(bundle, :kind, :rank, :comm, :cut_rows, :cut_by)
UNION ALL
SELECT * FROM (
    SELECT world.label, world.number, CASE kind WHEN 2 THEN dst ELSE src END,
           CASE kind WHEN 2 THEN src ELSE dst END, exact_sum(messages), exact_sum(bytes),
           exact_sum(bytes) / exact_sum(messages), sum(rest_rows)
    FROM planned
    CROSS JOIN (SELECT :kind AS kind UNION ALL SELECT 2 WHERE :kind = 1)
    CROSS JOIN bundle_top_peers(bundle, kind, :rank, :comm, (:kind <> 1) * :cut_rows, :cut_by) AS pair
    CROSS JOIN selected_world AS world ON world.id = pair.world
    WHERE NOT all_in_order AND coalesce(world.id = :world, 1)
    GROUP BY 2, 3, 4 ORDER BY 2, 3, 4 LIMIT -1)
