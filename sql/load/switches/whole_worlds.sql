-- The worlds of several nodes that bundle :bundle of step :step has completed, if the switch of
-- every node is known.
SELECT world.id AS world, count(DISTINCT bundle.node) AS nodes, count(DISTINCT leaf) AS leaves,
       max(node.most_paused) > 0 AS has_paused
FROM part AS own
CROSS JOIN part_node AS arrived ON arrived.part = own.id AND arrived.bundle = :bundle
CROSS JOIN world ON world.id = own.world AND world.ranks = world.size
CROSS JOIN part ON part.world = world.id
CROSS JOIN part_node AS node ON node.part = part.id
CROSS JOIN bundle ON bundle.id = node.bundle
LEFT JOIN bundle_switch ON bundle_switch.bundle = bundle.id
WHERE own.step = :step
GROUP BY own.world
HAVING count(leaf) = count(*) AND nodes > 1
