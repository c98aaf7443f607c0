SELECT part.id AS part, part.step, step.job, bundle.id AS bundle
FROM part
CROSS JOIN bundle ON bundle.step = part.step AND bundle.node = :node
CROSS JOIN part_node ON part_node.part = part.id AND part_node.bundle = bundle.id
CROSS JOIN step ON step.id = part.step
WHERE part.world = :world AND part.id <> :part
