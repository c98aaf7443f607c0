-- The caller's rights are enforced here, whatever found the candidates.
INSERT OR IGNORE INTO selected_job
SELECT job.id
FROM candidate CROSS JOIN job ON job.id = candidate.job
WHERE (job.uid = :caller_uid OR :caller_sees_all)
  AND (:start IS NULL OR job.last_seen >= :start OR job.facts = 1)
  AND (:end IS NULL OR job.start_time <= :end)
  AND (:min_nodes IS NULL OR job.nodes BETWEEN :min_nodes AND :max_nodes)
  AND (:min_cpus IS NULL OR (
      SELECT CAST(substr(alloc_tres, length('cpu=') + 1) AS INTEGER)
      FROM job_detail WHERE job_detail.job = job.id) BETWEEN :min_cpus AND :max_cpus)
  AND (:min_minutes IS NULL OR (
      SELECT time_limit
      FROM job_detail WHERE job_detail.job = job.id) BETWEEN :min_minutes AND :max_minutes)
  -- As in sacct, each of these must occur somewhere in the job's constraints.
  AND NOT EXISTS (
      SELECT 1 FROM wanted
      WHERE list = 'constraints' AND NOT EXISTS (
          SELECT 1 FROM job_detail
          WHERE job_detail.job = job.id AND instr(lower(constraints), lower(value))))
  AND NOT EXISTS (
      SELECT 1 FROM (SELECT DISTINCT list FROM wanted WHERE list <> 'constraints') AS asked
      WHERE NOT EXISTS (
          SELECT 1 FROM wanted
          WHERE list = asked.list AND value = CASE asked.list
              WHEN 'uids' THEN job.uid
              WHEN 'clusters' THEN job.cluster
              WHEN 'accounts' THEN job.account
              WHEN 'partitions' THEN job.partition
              WHEN 'qos' THEN job.qos
              -- As in sacct, a job was RUNNING for as long as it ran, and is in its final state
              -- only in a window that holds its end.
              WHEN 'states' THEN CASE WHEN value = 'RUNNING' THEN value
                                      WHEN coalesce(job.end_time <= :end, 1) THEN job.state END
              WHEN 'names' THEN job.name
              WHEN 'gids' THEN (SELECT gid FROM job_detail WHERE job_detail.job = job.id)
              WHEN 'associations' THEN (
                  SELECT association FROM job_detail WHERE job_detail.job = job.id)
              WHEN 'wckeys' THEN (SELECT wckey FROM job_detail WHERE job_detail.job = job.id)
              WHEN 'nodes' THEN coalesce(first_wanted_node(job.node_list), (
                  SELECT node FROM step CROSS JOIN bundle ON bundle.step = step.id
                  WHERE step.job = job.id
                    AND node IN (SELECT value FROM wanted WHERE list = 'nodes')))
          END));

-- Without :duplicates, only the latest run of a requeued job or a reused id stays selected. If an id
-- was reused, the earlier job's array tasks and heterogeneous components are dropped with it.
DELETE FROM selected_job
WHERE NOT coalesce(:duplicates, 0) AND id IN (
    SELECT job.id
    FROM selected_job CROSS JOIN job ON job.id = selected_job.id
    CROSS JOIN job AS later INDEXED BY job_by_id
        ON later.job_id = job.job_id AND later.cluster = job.cluster
    WHERE (later.start_time, later.restart, later.id) > (job.start_time, job.restart, job.id)
      AND +later.id IN selected_job
    UNION ALL
    SELECT job.id
    FROM selected_job CROSS JOIN job ON job.id = selected_job.id
    CROSS JOIN job AS later INDEXED BY job_by_id
        ON later.job_id = coalesce(job.array_job_id, job.het_job_id) AND later.cluster = job.cluster
    WHERE later.facts > 0 AND later.array_job_id IS NULL AND later.het_job_id IS NULL
      AND (later.start_time, later.restart, later.id) > (job.start_time, job.restart, job.id)
      AND +later.id IN selected_job);

INSERT OR IGNORE INTO selected_step
SELECT step.id
FROM candidate CROSS JOIN step ON step.job = candidate.job
WHERE candidate.job IN selected_job AND coalesce(step.step_id = candidate.step_id, 1);

-- Open MPI's mpirun keeps the first node's ranks in the job's script, and starts a step for the
-- rest. They are one run, so naming either step names both.
WITH RECURSIVE joined (id) AS (
    SELECT id FROM selected_step WHERE EXISTS (SELECT 1 FROM candidate WHERE step_id IS NOT NULL)
    UNION
    SELECT other.id
    FROM joined CROSS JOIN step ON step.id = joined.id
    CROSS JOIN part ON part.step = step.id
    CROSS JOIN part AS shared ON shared.world = part.world
    CROSS JOIN step AS other ON other.id = shared.step
    WHERE other.job = step.job AND (other.step_id < 0 OR step.step_id < 0)
)
INSERT OR IGNORE INTO selected_step SELECT id FROM joined;
