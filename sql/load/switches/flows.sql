-- The point-to-point and one-sided bytes of world :world that went "out" of each switch and "in" to
-- it. The way "all", which has no switch, is all that went between nodes.
WITH flow AS (
    SELECT CASE kind WHEN 2 THEN peer_leaf ELSE leaf END AS src,
           CASE kind WHEN 2 THEN leaf ELSE peer_leaf END AS dst,
           total(bytes) AS bytes, total(CASE kind WHEN 0 THEN bytes END) AS p2p_bytes
    FROM part CROSS JOIN part_node ON part_node.part = part.id
    CROSS JOIN bundle_switch ON bundle_switch.bundle = part_node.bundle
    CROSS JOIN bundle_node_peers(part_node.bundle) AS record
    WHERE part.world = :world AND record.world = :world AND kind <= 2 AND peer_node <> node
    GROUP BY 1, 2
), way (name) AS (VALUES ('out'), ('in'), ('all'))
SELECT switch, name AS way, total(bytes) AS bytes, total(p2p_bytes) AS p2p_bytes
FROM flow CROSS JOIN way
LEFT JOIN leaf_uplink AS near ON near.leaf = CASE name WHEN 'out' THEN src WHEN 'in' THEN dst END
WHERE NOT EXISTS (SELECT 1 FROM leaf_uplink AS far
                  WHERE far.leaf = CASE name WHEN 'out' THEN dst ELSE src END
                    AND far.switch = near.switch)
GROUP BY switch, name
