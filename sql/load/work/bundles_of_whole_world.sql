-- The bundles that hold a world's ranks; no rows until all of those ranks are loaded.
SELECT part_node.bundle
FROM world CROSS JOIN part ON part.world = world.id CROSS JOIN part_node ON part_node.part = part.id
WHERE world.id = :world AND world.ranks = world.size
