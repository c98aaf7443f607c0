-- A world that spans steps goes by the name of its job.
INSERT INTO selected_world
SELECT world.id, size, app, library,
       row_number() OVER (ORDER BY world.start_time, world.id) AS number,
       CASE steps WHEN 1 THEN (SELECT label FROM step_label WHERE id = step)
                  ELSE (SELECT label FROM job_label WHERE id = job) END AS label,
       rank_wall_time
FROM (SELECT world, count(*) AS steps, min(step.id) AS step, min(job) AS job,
             sum(wall_time) / sum(ranks) AS rank_wall_time
      FROM selected_part CROSS JOIN step ON step.id = selected_part.step
      GROUP BY world) AS chosen
CROSS JOIN world ON world.id = chosen.world
