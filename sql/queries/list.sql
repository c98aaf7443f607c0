-- A row for each job, which sums its selected steps, and for each of those unless :allocations.
-- As in sacct, a job that was named only by its steps then has no row of its own.
-- The step that Open MPI's mpirun starts for its other nodes is summed with the script that ran it.
-- The efficiencies take longer, so they are worked out only with :efficiencies; likewise :settings,
-- :task_usage for what slurmstepd saw the tasks use, and :sacct for the rest of sacct's fields.
WITH hosted AS (
    SELECT step.job, step.id, (
        SELECT script.id
        FROM part CROSS JOIN part AS shared ON shared.world = part.world
        CROSS JOIN step AS script ON script.id = shared.step
        WHERE part.step = step.id AND script.job = step.job AND script.step_id < 0 AND step.step_id >= 0
    ) AS script
    FROM selected_step CROSS JOIN step ON step.id = selected_step.id
    WHERE NOT coalesce(:allocations, 0)
), entry AS (
    SELECT selected_job.id AS job, NULL AS step, step.id AS summed,
           selected_job.id IN (SELECT job FROM candidate WHERE step_id IS NULL) AS whole_job
    FROM selected_job LEFT JOIN step ON step.job = selected_job.id AND +step.id IN selected_step
    WHERE :allocations OR selected_job.id IN (SELECT job FROM candidate WHERE step_id IS NULL)
    UNION ALL
    SELECT job, coalesce(script, id), id, 0 FROM hosted
    UNION ALL
    SELECT job, id, NULL, 0 FROM hosted WHERE script IS NOT NULL
), older_work AS (
    -- Of worlds that format 1 loaded, which are not in table "step_work".
    SELECT step, work.ranks, useful,
           work.ranks * max(most_useful) OVER whole AS peak,
           work.ranks * max(longest) OVER whole AS capacity,
           sum(work.ranks) OVER whole >= size AND NOT max(threaded) OVER whole
               AND max(most_paused) OVER whole - min(least_paused) OVER whole
                   <= 0.05 * sum(wall_time) OVER whole / size AS is_known
    FROM selected_part CROSS JOIN world ON world.id = selected_part.world
    CROSS JOIN part_node ON part_node.part = selected_part.id
    CROSS JOIN bundle_work(part_node.bundle) AS work
    WHERE :efficiencies AND work.world = world.id AND mpi_time IS NOT NULL AND world.ranks >= size
      AND NOT EXISTS (SELECT 1 FROM world_work
                      WHERE world_work.world = world.id AND world_work.ranks = world.ranks)
    WINDOW whole AS (PARTITION BY world.id)
), efficiency AS (
    SELECT step, sum(judged_ranks) AS judged_ranks, sum(useful) AS useful, sum(peak) AS peak,
           sum(capacity) AS capacity
    FROM (SELECT step_work.*
          FROM selected_step CROSS JOIN step_work ON step = selected_step.id
          WHERE :efficiencies
          UNION ALL
          SELECT step, ranks, useful, peak, capacity FROM older_work WHERE is_known)
    GROUP BY step
), summed AS (
    SELECT entry.job, entry.step, whole_job,
           CASE WHEN whole_job THEN (SELECT data FROM job_verdict WHERE id = entry.job) END AS job_data,
           count(step.id) AS steps,
           nullif(sum(ranks), 0) AS ranks,
           max(incomplete) AS incomplete,
           max(detail_dropped) AS detail_dropped,
           max(nodes) AS nodes,
           -- Of several steps the largest MPI program speaks for the job, and a script last.
           substr(max(printf('%020d%d', ranks, step_id >= 0) || app), 22) AS app,
           -- The verdict of the step with the highest weight, as "6partial the reason".
           max(CASE WHEN NOT whole_job THEN (
               SELECT printf('%d%-8s%s', weight, CASE WHEN fault IS NULL THEN data ELSE 'partial' END,
                             reason)
               FROM step_verdict WHERE step_verdict.id = step.id) END) AS verdict,
           exact_sum(CASE WHEN ranks > 0 THEN wall_time ELSE 0 END) AS wall_time,
           exact_sum(CASE WHEN ranks > 0 THEN mpi_time ELSE 0 END) AS mpi_time,
           exact_sum(CASE WHEN ranks > 0 THEN estimated_time ELSE 0 END) AS estimated_time,
           exact_sum(CASE WHEN ranks > 0 THEN p2p_msgs ELSE 0 END) AS p2p_msgs,
           exact_sum(CASE WHEN ranks > 0 THEN p2p_bytes ELSE 0 END) AS p2p_bytes,
           exact_sum(CASE WHEN ranks > 0 THEN offnode_bytes ELSE 0 END) AS offnode_bytes,
           exact_sum(CASE WHEN ranks > 0 THEN coll_calls ELSE 0 END) AS coll_calls,
           exact_sum(CASE WHEN ranks > 0 THEN coll_bytes ELSE 0 END) AS coll_bytes,
           exact_sum(CASE WHEN ranks > 0 THEN rma_bytes ELSE 0 END) AS rma_bytes,
           CASE WHEN sum(judged_ranks) = sum(ranks) THEN sum(useful) END AS useful,
           CASE WHEN sum(judged_ranks) = sum(ranks) THEN sum(peak) END AS peak,
           CASE WHEN sum(judged_ranks) = sum(ranks) THEN sum(capacity) END AS capacity,
           sum(sampled_ranks) = sum(ranks) AS is_sampled,
           exact_sum(CASE WHEN ranks > 0 THEN total_cpu ELSE 0 END) AS total_cpu,
           max(max_rss) AS max_rss,
           exact_sum(CASE WHEN ranks > 0 THEN wire_bytes ELSE 0 END) AS wire_bytes,
           max(wire_shared) AS wire_shared,
           CASE WHEN count(transport) = count(sampled_ranks)
                THEN max(transport & 1) + max(transport & 2) + max(transport & 4) END AS transport,
           max(step_rcache.state) AS rcache_state,
           max(ranks > 0 AND parts & :monitor_rcache) AS rcache_asked,
           max(peak_regions) AS rcache_regions,
           max(peak_bytes) AS rcache_bytes,
           count(evictions) < count(peak_regions) AS rcache_sampled,
           present_sum(evictions) AS rcache_evictions
    FROM entry LEFT JOIN step ON step.id = entry.summed
    LEFT JOIN step_rcache ON step_rcache.step = step.id
    LEFT JOIN efficiency ON efficiency.step = step.id
    LEFT JOIN (SELECT step, ranks AS sampled_ranks, total_cpu, max_rss, wire_bytes, wire_shared, transport
               FROM step_usage) AS used ON used.step = step.id
    GROUP BY entry.job, entry.step
), joined AS (
    SELECT DISTINCT entry.job, entry.step, part.world,
           CASE WHEN :settings THEN (SELECT ifnull(group_concat(name || '=' || value, ' '), '')
                                     FROM world_setting WHERE world = part.world) END AS settings
    FROM entry CROSS JOIN part ON part.step = entry.summed
), worlds AS (
    SELECT job, step, count(*) AS worlds, sum(max(size - ranks, 0)) AS missing,
           group_concat(DISTINCT library) AS library,
           CASE min(settings) WHEN max(settings) THEN max(settings) END AS settings
    FROM joined CROSS JOIN world ON world.id = joined.world
    GROUP BY job, step
), job_tasks AS (
    SELECT step.job AS summed_job, max(max_rss) AS peak_rss,
           exact_sum(CASE WHEN reported = step.nodes THEN user_cpu END) AS user_time,
           exact_sum(CASE WHEN reported = step.nodes THEN system_cpu END) AS system_time
    FROM selected_step CROSS JOIN step ON step.id = selected_step.id
    LEFT JOIN step_detail ON step_detail.step = step.id
    WHERE :task_usage
    GROUP BY step.job
), judged AS (
    SELECT summed.*, worlds, missing, library, settings
    FROM summed LEFT JOIN worlds ON worlds.job = summed.job AND worlds.step IS summed.step
)
SELECT coalesce((SELECT label FROM step_label WHERE id = step.id),
                (SELECT label FROM job_label WHERE id = job.id)) AS JobID,
       CASE origin WHEN 'slurm' THEN '' ELSE 'L' END || job_id
           || coalesce((SELECT substr(label, instr(label, '.')) FROM step_label WHERE id = step.id), '')
           AS JobIDRaw,
       CASE WHEN step.id IS NULL THEN job.name ELSE coalesce(step.name, step.app) END AS JobName,
       CASE WHEN step.id IS NULL THEN coalesce(user, CAST(uid AS TEXT)) END AS User,
       CASE WHEN step.id IS NULL THEN uid END AS UID,
       account AS Account,
       CASE WHEN step.id IS NULL THEN partition END AS "Partition",
       CASE WHEN step.id IS NULL THEN qos END AS QOS,
       nullif(cluster, '') AS Cluster,
       CASE WHEN step.id IS NULL THEN state
            WHEN step.exit_signal > 0 THEN 'CANCELLED'
            WHEN step.exit_code > 0 THEN 'FAILED'
            WHEN step.exit_code = 0 THEN 'COMPLETED'
            WHEN step.end_time IS NULL AND facts = 1 THEN 'RUNNING' END AS State,
       CASE WHEN step.id IS NULL THEN job.exit_code || ':' || coalesce(job.exit_signal, 0)
            ELSE coalesce(step.exit_code, 0 * step.exit_signal) || ':' || coalesce(step.exit_signal, 0)
            END AS ExitCode,
       CASE WHEN step.id IS NULL THEN submit_time
            WHEN begun.step THEN step.start_time END AS Submit,
       coalesce(step.start_time, job.start_time) AS Start,
       CASE WHEN step.id IS NULL THEN job.end_time ELSE step.end_time END AS "End",
       CASE WHEN step.id IS NULL THEN coalesce(job.end_time, CASE facts WHEN 1 THEN
                 max(CAST(strftime('%s', 'now') AS INTEGER), job.start_time) END) - job.start_time
            ELSE round(coalesce(step.end_time, CASE facts WHEN 1 THEN
                 max(0 + strftime('%s', 'now'), step.start_time) END) - step.start_time, 3)
            END AS Elapsed,
       CASE WHEN step.id IS NULL THEN coalesce(job.nodes, judged.nodes) ELSE step.nodes END AS NNodes,
       CASE WHEN step.id IS NULL THEN node_list
            WHEN begun.reported = step.nodes
                THEN (SELECT host_list(node) FROM bundle WHERE bundle.step = step.id)
            WHEN begun.step AND step.nodes = job.nodes THEN node_list END AS NodeList,
       step.tasks AS NTasks,
       restart AS Restarts,
       judged.app AS App,
       library AS Library,
       judged.ranks AS Ranks,
       judged.ranks + missing AS ExpectedRanks,
       judged.ranks || '/' || (judged.ranks + missing) AS Coverage,
       CASE WHEN whole_job THEN job_data
            WHEN judged.ranks THEN rtrim(substr(verdict, 2, 8)) ELSE 'none' END AS Data,
       CASE WHEN whole_job THEN (SELECT reason FROM job_verdict WHERE id = job.id)
            WHEN steps > 0 THEN nullif(substr(verdict, 10), '')
            WHEN step.id IS NULL THEN 'no such step has been recorded'
            ELSE 'its ranks are counted with the job''s script' END AS Reason,
       CASE WHEN judged.ranks THEN judged.wall_time END AS RankTime,
       CASE WHEN judged.ranks THEN judged.mpi_time END AS MPITime,
       CASE WHEN judged.ranks THEN judged.estimated_time END AS SampledTime,
       round(100.0 * judged.mpi_time / judged.wall_time, 4) AS MPIPct,
       CASE WHEN judged.ranks THEN judged.p2p_msgs END AS P2PMsgs,
       CASE WHEN judged.ranks THEN judged.p2p_bytes END AS P2PBytes,
       CASE WHEN judged.ranks THEN judged.offnode_bytes END AS OffNodeBytes,
       CASE WHEN judged.ranks THEN judged.coll_calls END AS CollCalls,
       CASE WHEN judged.ranks THEN judged.coll_bytes END AS CollBytes,
       CASE WHEN judged.ranks THEN judged.rma_bytes END AS RMABytes,
       coalesce((SELECT name FROM rcache_state WHERE id = rcache_state),
                CASE WHEN rcache_asked AND judged.incomplete THEN 'unavailable'
                     WHEN rcache_asked THEN 'no UCX' END) AS Rcache,
       rcache_regions AS RcacheRegions,
       rcache_bytes AS RcacheBytes,
       CASE WHEN NOT rcache_sampled THEN rcache_evictions END AS RcacheEvictions,
       round(100 * useful / capacity, 4) AS ParallelEff,
       round(100 * useful / peak, 4) AS LoadBalance,
       round(100 * peak / capacity, 4) AS CommEff,
       CASE WHEN is_sampled THEN wire_bytes END AS WireBytes,
       CASE WHEN is_sampled AND wire_bytes IS NOT NULL
            THEN CASE WHEN wire_shared THEN 'yes' ELSE 'no' END END AS WireShared,
       CASE WHEN is_sampled THEN (SELECT names FROM transport_names WHERE id = transport) END
           AS Transport,
       -- Outside Slurm, and until a step has ended, only the ranks' own samples tell these two.
       coalesce(tasks.user_cpu + tasks.system_cpu, user_time + system_time,
                CASE WHEN is_sampled THEN total_cpu END) AS TotalCPU,
       coalesce(ended.max_rss, CASE WHEN user_time IS NOT NULL THEN peak_rss END,
                CASE WHEN is_sampled THEN judged.max_rss END) AS MaxRSS,
       useful AS UsefulTime, CASE WHEN is_sampled THEN settings END AS Settings,
       peak AS peak_time, capacity AS capacity_time, wire_shared,
       rcache_sampled,
       judged.estimated_time > 0.01 * judged.mpi_time AS estimated,
       judged.detail_dropped,
       job.id AS job,
       -- report/sacct/derive.c works out more fields from those below.
       step.id IS NOT NULL AS is_step,
       own.admin_comment AS AdminComment, own.comment AS Comment, own.constraints AS Constraints,
       own.container AS Container, own.extra AS Extra, own.failed_node AS FailedNode,
       own.gid AS GID, own.licenses AS Licenses, own.mcs_label AS McsLabel,
       own.priority AS Priority, own.req_tres AS ReqTRES, own.reservation AS Reservation,
       own.std_err AS StdErr, own.std_in AS StdIn, own.std_out AS StdOut,
       own.system_comment AS SystemComment, own.time_limit AS TimelimitRaw, own.wckey AS WCKey,
       own.work_dir AS WorkDir,
       own.derived_code || ':' || own.derived_signal AS DerivedExitCode,
       of_job.association AS AssocID, of_job.suspended AS job_suspended,
       CASE WHEN begun.step THEN step.start_time ELSE own.eligible END AS Eligible,
       coalesce(tasks.cpus, CAST(substr(own.alloc_tres, length('cpu=') + 1) AS INTEGER)) AS AllocCPUS,
       -- slurmstepd does not tell a step's share of generic resources, such as GPUs.
       CASE WHEN tasks.step AND instr(of_job.alloc_tres, 'gres/') = 0
            THEN printf('cpu=%d,mem=%dM,node=%d', tasks.cpus, tasks.memory_mb, step.nodes)
            ELSE own.alloc_tres END AS AllocTRES,
       coalesce(tasks.user_cpu, user_time) AS UserCPU,
       coalesce(tasks.system_cpu, system_time) AS SystemCPU,
       ended.min_cpu AS MinCPU, ended.min_cpu_node AS MinCPUNode, ended.min_cpu_task AS MinCPUTask,
       ended.max_rss_node AS MaxRSSNode, ended.max_rss_task AS MaxRSSTask
FROM judged CROSS JOIN job ON job.id = judged.job LEFT JOIN step ON step.id = judged.step
LEFT JOIN job_detail AS of_job ON of_job.job = CASE WHEN :sacct THEN job.id END
LEFT JOIN job_detail AS own ON own.job = CASE WHEN step.id IS NULL THEN of_job.job END
LEFT JOIN step_detail AS begun ON begun.step = CASE WHEN :sacct THEN step.id END
LEFT JOIN step_detail AS tasks ON tasks.step = CASE WHEN :task_usage THEN step.id END
                              AND tasks.reported = step.nodes
LEFT JOIN step_detail AS ended ON ended.step = CASE WHEN tasks.user_cpu >= 0 THEN tasks.step END
LEFT JOIN job_tasks ON job_tasks.summed_job = CASE WHEN step.id IS NULL THEN job.id END
ORDER BY coalesce(submit_time, job.start_time), array_job_id, array_task_id, job_id,
         job.id, step.id IS NOT NULL, step.step_id, step.start_time
