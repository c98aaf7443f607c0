-- What the reports share, over the selected steps.

CREATE TEMP VIEW IF NOT EXISTS selected_part AS
SELECT part.id, part.step, part.world
FROM selected_step CROSS JOIN part ON part.step = selected_step.id;

-- A world that spans steps goes by the name of its job.
CREATE TEMP VIEW IF NOT EXISTS selected_world AS
SELECT world.id, size, app, library,
       row_number() OVER (ORDER BY world.start_time, world.id) AS number,
       CASE steps WHEN 1 THEN (SELECT label FROM step_label WHERE id = step)
                  ELSE (SELECT label FROM job_label WHERE id = job) END AS label,
       rank_wall_time
FROM (SELECT world, count(*) AS steps, min(step.id) AS step, min(job) AS job,
             sum(wall_time) / sum(ranks) AS rank_wall_time
      FROM selected_part CROSS JOIN step ON step.id = selected_part.step
      GROUP BY world) AS chosen
CROSS JOIN world ON world.id = chosen.world;

-- Whether the times of a world's ranks can be compared. They cannot if MPI_Pcontrol paused some for
-- longer than others, or if a rank has threads, one of which may wait in MPI while another computes.
CREATE TEMP VIEW IF NOT EXISTS selected_evenness AS
SELECT world, max(threaded) AS threaded,
       coalesce(max(most_paused) - min(least_paused) > 0.05 * sum(wall_time) / sum(ranks), 0)
           AS unevenly_paused
FROM selected_part CROSS JOIN part_node ON part_node.part = selected_part.id
GROUP BY world;

-- One row for each communicator, whose rows in table "comm" are several if it spans steps.
-- The name is that of the row with the lowest name_rank: min() compares that number, padded and put
-- in front of the name, and substr() takes it off again.
CREATE TEMP VIEW IF NOT EXISTS selected_comm AS
SELECT min(comm.id) AS id, world, key, min(kind) AS kind,
       coalesce(substr(min(printf('%09d', name_rank) || name), 10),
                CASE min(kind) WHEN 'none' THEN '(no communicator)'
                               WHEN 'overflow' THEN '(overflow)' ELSE '(unnamed)' END) AS name,
       max(size) AS size, max(members) AS members, max(instances) AS instances
FROM selected_part CROSS JOIN comm ON comm.part = selected_part.id
GROUP BY world, key;

-- Table "part_work" over the selection. It opens the bundles that format 1 loaded.
CREATE TEMP VIEW IF NOT EXISTS selected_work AS
SELECT world, part_work.*
FROM selected_part CROSS JOIN part_work ON part_work.part = selected_part.id
UNION ALL
SELECT work.world, part, part_node.bundle, work.ranks, useful, useful_squares, most_useful,
       most_useful_rank, second_most_useful, least_useful, least_useful_rank, second_least_useful,
       longest
FROM selected_part CROSS JOIN part_node ON part_node.part = selected_part.id
CROSS JOIN bundle_work(part_node.bundle) AS work
WHERE work.world = selected_part.world AND mpi_time IS NOT NULL
  AND NOT EXISTS (SELECT 1 FROM part_work
                  WHERE part_work.part = part_node.part AND part_work.bundle = part_node.bundle);
