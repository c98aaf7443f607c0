-- Whose each selected step and each of its worlds is, by job. nodes_per_rank turns a cost, which is
-- summed over ranks, into time of nodes. Only a suspect step can have a finding other than a cause.
SELECT job.id AS job, step.id AS step, part.world, step.wall_time,
       (SELECT ranks FROM world WHERE id = part.world) AS world_ranks,
       (SELECT label FROM job_label WHERE id = job.id) AS JobID,
       (SELECT label FROM step_label WHERE id = step.id) AS Step,
       coalesce(user, CAST(uid AS TEXT)) AS User, account AS Account, step.app AS App,
       coalesce(
           (SELECT 1.0 * count(*) / sum(part_node.ranks)
            FROM part AS shared CROSS JOIN part_node ON part_node.part = shared.id
            WHERE shared.world = part.world),
           1.0 * step.nodes / step.tasks) AS nodes_per_rank,
       job.job_id, origin <> 'slurm' AS is_local,
       step.ranks_finalized < step.ranks
           OR EXISTS (SELECT 1 FROM rcache_trouble WHERE rcache_trouble.step = step.id)
           OR EXISTS (SELECT 1 FROM link_suspect WHERE link_suspect.step = step.id)
           OR EXISTS (SELECT 1 FROM nettest_run WHERE nettest_run.step = step.id) AS is_suspect
FROM selected_job CROSS JOIN job ON job.id = selected_job.id
CROSS JOIN step ON step.job = job.id AND +step.id IN selected_step
LEFT JOIN part ON part.step = step.id
ORDER BY selected_job.id, step.id
