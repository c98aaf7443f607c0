-- How many nodes of world :world, or else of step :step, are under each switch that has an uplink.
SELECT switch, count(DISTINCT node) AS nodes
FROM (SELECT bundle AS id FROM part CROSS JOIN part_node ON part_node.part = part.id
      WHERE world = :world
      UNION ALL
      SELECT id FROM bundle WHERE :world IS NULL AND step = :step) AS member
CROSS JOIN bundle ON bundle.id = member.id
CROSS JOIN bundle_switch ON bundle_switch.bundle = bundle.id
CROSS JOIN leaf_uplink ON leaf_uplink.leaf = bundle_switch.leaf
GROUP BY switch
ORDER BY switch
