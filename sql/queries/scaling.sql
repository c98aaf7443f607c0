-- A row for each MPI world. One that is all the MPI of a job, which was named whole, goes by the
-- job's id and Elapsed. The efficiencies and RunTime are known where the list's are.
WITH placed AS (
    SELECT world, min(job) AS job, sum(part_node.ranks) AS ranks, sum(part_node.wall_time) AS time,
           count(DISTINCT node) AS nodes, max(step.end_time) - min(step.start_time) AS elapsed,
           max(step.estimated_time > 0.01 * step.mpi_time) AS estimated
    FROM selected_part CROSS JOIN step ON step.id = selected_part.step
    CROSS JOIN part_node ON part_node.part = selected_part.id
    CROSS JOIN bundle ON bundle.id = part_node.bundle
    GROUP BY world
), work AS (
    SELECT work.world, sum(ranks) AS ranks, sum(useful) AS useful, max(most_useful) AS most_useful,
           max(longest) AS longest
    FROM selected_work AS work
    WHERE +work.world NOT IN (SELECT world FROM selected_evenness WHERE threaded OR unevenly_paused)
    GROUP BY work.world
), run AS (
    -- Grouped and not joined, since SQLite may scan one subquery for each row of the other.
    SELECT world, max(job) AS job, max(ranks) AS ranks, max(time) AS time, max(nodes) AS nodes,
           max(elapsed) AS elapsed, max(estimated) AS estimated, max(useful) AS useful,
           max(most_useful) AS most_useful, max(longest) AS longest,
           count(*) OVER (PARTITION BY max(job)) = 1
               AND max(job) IN (SELECT job FROM candidate WHERE step_id IS NULL) AS is_job
    FROM (SELECT *, NULL AS useful, NULL AS most_useful, NULL AS longest FROM placed
          UNION ALL
          SELECT work.world, NULL, NULL, NULL, NULL, NULL, NULL, useful, most_useful, longest
          FROM work CROSS JOIN world ON world.id = work.world WHERE work.ranks >= size)
    GROUP BY world
)
SELECT CASE WHEN is_job AND job.het_job_id IS NULL THEN (SELECT label FROM job_label WHERE id = job.id)
            ELSE world.label END AS JobID,
       size AS Ranks, run.nodes AS NNodes,
       coalesce(CASE WHEN is_job THEN job.end_time - job.start_time END, round(elapsed, 3)) AS Elapsed,
       longest AS RunTime,
       round(100 * useful / (size * longest), 4) AS ParallelEff,
       round(100 * useful / (size * most_useful), 4) AS LoadBalance,
       round(100 * most_useful / longest, 4) AS CommEff,
       app AS App, estimated, elapsed AS step_time, run.time AS rank_time, job.id AS job,
       run.ranks < size OR EXISTS (
           SELECT 1 FROM part CROSS JOIN part_stop ON part_stop.part = part.id
           WHERE part.world = world.id) AS unfinished
FROM run
CROSS JOIN selected_world AS world ON world.id = run.world
CROSS JOIN job ON job.id = run.job
ORDER BY job.id, number
