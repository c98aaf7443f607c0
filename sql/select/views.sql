-- What the reports share, over the selected steps.

CREATE TEMP VIEW IF NOT EXISTS selected_part AS
SELECT part.id, part.step, part.world,
       EXISTS (SELECT 1 FROM part AS other WHERE other.world = part.world AND other.id <> part.id)
           AS spans_steps
FROM selected_step CROSS JOIN part ON part.step = selected_step.id;

-- Table "part_work" over the selection. It opens the bundles that format 1 loaded.
CREATE TEMP VIEW IF NOT EXISTS selected_work AS
SELECT world, part_work.*
FROM selected_part CROSS JOIN part_work ON part_work.part = selected_part.id
UNION ALL
SELECT work.world, part, part_node.bundle, work.ranks, useful, most_useful, most_useful_rank,
       second_most_useful, least_useful, least_useful_rank, second_least_useful, longest
FROM selected_part CROSS JOIN part_node ON part_node.part = selected_part.id
CROSS JOIN bundle_work(part_node.bundle) AS work
WHERE work.world = selected_part.world AND mpi_time IS NOT NULL
  AND NOT EXISTS (SELECT 1 FROM part_work
                  WHERE part_work.part = part_node.part AND part_work.bundle = part_node.bundle);
