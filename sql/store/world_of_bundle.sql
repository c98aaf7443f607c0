SELECT world.id
FROM world
CROSS JOIN part ON part.world = world.id
CROSS JOIN part_node ON part_node.part = part.id AND part_node.bundle = :bundle
WHERE world.key = :key
