-- Divides job :job among its applications. Each gets the node time of its own steps, and the main
-- one also the time in which no step ran. Where steps overlap, those with MPI data come first.
-- Slurm's own steps only wrap the others, unless they hold ranks.
WITH piece AS (
    SELECT coalesce(app, '') AS app, count(step.id) AS steps,
           total((ranks > 0) * nodes_loaded * max(step.end_time - step.start_time, 0)) AS measured,
           total((ranks = 0) * nodes_loaded * max(step.end_time - step.start_time, 0)) AS other,
           total(nodes_loaded * max(step.end_time - step.start_time, 0)
                 * min(mpi_time / wall_time, 1)) AS in_mpi,
           CAST(1e6 * total(wall_time + 0 * mpi_time) AS INTEGER) AS wall_us,
           CAST(1e6 * total(mpi_time + 0 * wall_time) AS INTEGER) AS mpi_us,
           CAST(1e6 * total(estimated_time + 0 * wall_time) AS INTEGER) AS estimated_us,
           count(p2p_bytes) AS p2p_steps,
           coalesce(sum(p2p_bytes / 1000000000), 0) AS p2p_gb,
           coalesce(sum(p2p_bytes % 1000000000), 0) AS p2p_rest,
           coalesce(sum(p2p_bytes / 1000000000 + 0 * offnode_bytes), 0) AS placed_gb,
           coalesce(sum(p2p_bytes % 1000000000 + 0 * offnode_bytes), 0) AS placed_rest,
           coalesce(sum(offnode_bytes / 1000000000 + 0 * p2p_bytes), 0) AS offnode_gb,
           coalesce(sum(offnode_bytes % 1000000000 + 0 * p2p_bytes), 0) AS offnode_rest,
           count(coll_bytes) AS coll_steps,
           coalesce(sum(coll_bytes / 1000000000), 0) AS coll_gb,
           coalesce(sum(coll_bytes % 1000000000), 0) AS coll_rest,
           count(rma_bytes) AS rma_steps,
           coalesce(sum(rma_bytes / 1000000000), 0) AS rma_gb,
           coalesce(sum(rma_bytes % 1000000000), 0) AS rma_rest,
           max(peak_bytes) AS rcache_peak,
           CAST(1e6 * total(useful) AS INTEGER) AS useful_us,
           CAST(1e6 * total(peak) AS INTEGER) AS peak_us,
           CAST(1e6 * total(capacity) AS INTEGER) AS capacity_us
    FROM job
    LEFT JOIN step ON step.job = job.id AND (step_id >= 0 OR ranks > 0)
    LEFT JOIN step_rcache ON step_rcache.step = step.id
    LEFT JOIN step_work ON step_work.step = step.id AND judged_ranks = ranks
    WHERE job.id = :job
    GROUP BY 1
),
-- Slurm counts whole seconds, so a very short job has only its steps' time.
whole AS (
    SELECT total(measured) AS measured, total(other) AS other,
           coalesce((SELECT 1.0 * nodes * (last_seen - start_time) FROM job
                     WHERE id = :job AND last_seen > start_time),
                    total(measured + other)) AS allocated,
           (SELECT app FROM piece ORDER BY measured DESC, other DESC, app LIMIT 1) AS main_app
    FROM piece
),
-- Milliseconds for each second of a step.
rate AS (
    SELECT main_app, CAST(round(1000 * allocated) AS INTEGER) AS allocated_ms,
           1000 * coalesce(min(allocated / measured, 1), 1) AS of_measured,
           1000 * coalesce(min(max(allocated - measured, 0) / other, 1), 1) AS of_other
    FROM whole
)
INSERT INTO usage_share
SELECT job.id, usage_group.id, coalesce(date(last_seen, 'unixepoch', 'localtime'), '9999-12-31'),
       piece.app = main_app, steps,
       CASE WHEN piece.app <> main_app
            THEN CAST(round(measured * of_measured + other * of_other) AS INTEGER)
            ELSE allocated_ms - CAST((SELECT total(round(measured * of_measured + other * of_other))
                                      FROM piece WHERE app <> main_app) AS INTEGER) END,
       CAST(round(measured * of_measured) AS INTEGER), CAST(round(in_mpi * of_measured) AS INTEGER),
       wall_us, mpi_us, estimated_us, p2p_steps, p2p_gb, p2p_rest, placed_gb, placed_rest,
       offnode_gb, offnode_rest, coll_steps, coll_gb, coll_rest, rma_steps, rma_gb, rma_rest,
       rcache_peak, useful_us, peak_us, capacity_us
FROM job CROSS JOIN rate CROSS JOIN piece CROSS JOIN usage_group
WHERE job.id = :job
  AND (usage_group.uid, usage_group.app, usage_group.account, usage_group.partition,
       usage_group.cluster, usage_group.user)
      = (job.uid, piece.app, coalesce(job.account, ''), coalesce(job.partition, ''), job.cluster,
         coalesce(job.user, ''))
