-- Data and Reason, for every report and view. A fault says why some MPI may not have been counted.
-- Select from these views by id: every column is a subquery, which runs for each row that is read.

CREATE VIEW step_evidence AS
SELECT id, job, step_id, name AS step_name, ranks, nodes, reason,
       -- Format 1 did not mark the steps that it could not count, and has only these words for them.
       incomplete OR (ranks = 0 AND ifnull(
           reason GLOB '* uses *' OR reason GLOB '* ended inside MPI_Init'
           OR reason GLOB '* in ExcludeExecutables' OR reason GLOB '* the probe cannot be loaded',
           0)) AS uncounted,
       CASE WHEN nodes_loaded < nodes AND (SELECT origin FROM job WHERE id = step.job) = 'slurm'
            THEN nodes - nodes_loaded ELSE 0 END AS silent_nodes,
       (SELECT CASE WHEN sum(size - world.ranks) > 0
                    THEN printf('%d of %d ranks', sum(size - world.ranks), sum(size)) END
        FROM part CROSS JOIN world ON world.id = part.world WHERE part.step = step.id) AS absent,
       ranks - ranks_finalized AS unfinished
FROM step;

CREATE VIEW step_fault AS
SELECT id, job, step_id, ranks, reason,
       uncounted, silent_nodes,
       CASE WHEN uncounted THEN coalesce(reason, 'some ranks'' records were lost')
            WHEN silent_nodes THEN coalesce(absent || ' left no record: ', '') || printf(
                '%d of %d nodes %s not reported; "mpiacct doctor" on a node shows what it holds',
                silent_nodes, nodes, CASE silent_nodes WHEN 1 THEN 'has' ELSE 'have' END)
            WHEN absent IS NOT NULL THEN absent || CASE
                -- Open MPI's mpirun keeps the first node's ranks in the script that calls it.
                WHEN step_name IN ('orted', 'prted')
                 AND (SELECT facts FROM job WHERE id = step_evidence.job) = 1
                 AND NOT EXISTS (SELECT 1 FROM step WHERE job = step_evidence.job AND step_id < 0)
                THEN ' are not recorded yet: those in the job''s script come when it ends'
                WHEN reason = 'no MPI call was seen' THEN ' left no record: on some nodes ' || reason
                ELSE ' left no record' END
            WHEN unfinished = 0 THEN NULL
            WHEN unfinished = (SELECT sum(part_stop.ranks)
                               FROM part CROSS JOIN part_stop ON part_stop.part = part.id
                               CROSS JOIN operation ON operation.id = op
                               WHERE part.step = step_evidence.id AND name GLOB 'MPI_Init*')
            THEN printf('%d of %d ranks ended inside MPI_Init; see the step''s error output',
                        unfinished, ranks)
            ELSE printf('%d of %d ranks did not reach the end of MPI_Finalize', unfinished, ranks)
       END AS fault
FROM step_evidence;

CREATE VIEW step_verdict AS
SELECT id, job, step_id, ranks, fault,
       -- A row that sums several steps takes the verdict of the one with the highest weight. A step
       -- that knows why ranks are missing comes first, and a batch script without ranks last.
       CASE WHEN uncounted THEN 6 WHEN silent_nodes THEN 5 WHEN fault IS NOT NULL THEN 4
            WHEN ranks > 0 THEN 3 WHEN step_id >= 0 THEN 2 ELSE 1 END AS weight,
       CASE WHEN ranks = 0 THEN 'none' WHEN fault IS NULL THEN 'complete' ELSE 'partial' END AS data,
       coalesce(fault,
                (SELECT max(caveat) FROM part CROSS JOIN world ON world.id = part.world
                 WHERE part.step = step_fault.id),
                reason,
                CASE ranks WHEN 0 THEN 'no MPI rank was recorded' END) AS reason
FROM step_fault;

-- Steps that the job's roster lists, but of which no node has reported. The components of a
-- heterogeneous job share their step numbers, so a step of any component counts as reported.
CREATE VIEW unreported_step AS
SELECT job, step_id, mark
FROM roster_step AS listed
WHERE NOT EXISTS (SELECT 1 FROM step WHERE job = listed.job AND step_id = listed.step_id)
  AND NOT EXISTS (
      SELECT 1 FROM job AS own
      CROSS JOIN job AS other ON other.het_job_id = own.het_job_id AND other.uid = own.uid
                             AND other.cluster = own.cluster AND other.restart = own.restart
      CROSS JOIN step ON step.job = other.id AND step.step_id = listed.step_id
      WHERE own.id = listed.job);

CREATE VIEW job_evidence AS
SELECT id, (SELECT label FROM job_label WHERE job_label.id = job.id) AS label,
       EXISTS (SELECT 1 FROM step WHERE step.job = job.id AND ranks > 0) AS has_ranks,
       (SELECT count(*) FROM step WHERE step.job = job.id) AS steps,
       -- Sorting is slow even where there is nothing to sort, so here and below EXISTS looks first.
       CASE WHEN EXISTS (SELECT 1 FROM step_fault WHERE step_fault.job = job.id AND fault IS NOT NULL)
       THEN (SELECT id FROM step_verdict WHERE step_verdict.job = job.id AND fault IS NOT NULL
             ORDER BY weight DESC, step_id LIMIT 1) END AS faulty_step,
       -- The end of a sentence that starts with "step 4711.".
       coalesce(
           (SELECT CASE step_id WHEN -5 THEN 'batch' WHEN -6 THEN 'interactive' ELSE step_id END
                   || CASE mark
                      WHEN 'x' THEN ' was not monitored: the site lists it in ExcludeExecutables'
                      ELSE ' was started, but none of its nodes has reported it; '
                           || '"mpiacct doctor" on a node shows what it holds' END
            FROM unreported_step WHERE unreported_step.job = job.id AND mark IN ('m', 'w', 'x')
            ORDER BY step_id LIMIT 1),
           -- Slurm numbers steps without gaps, so a missing number is a missing step. They start at
           -- 0, except after a requeue, when Slurm may continue from the earlier run's last.
           CASE WHEN het_job_id IS NULL AND (SELECT is_whole FROM roster WHERE roster.job = job.id)
           THEN coalesce(
               (SELECT min(step_id) FROM unreported_step
                WHERE unreported_step.job = job.id AND mark = '?'),
               (SELECT min(step_id) - 1 FROM step AS later
                WHERE later.job = job.id
                  AND later.step_id > CASE job.restart WHEN 0 THEN 0 ELSE (
                      SELECT min(step_id) FROM step WHERE step.job = job.id AND step_id >= 0) END
                  AND NOT EXISTS (SELECT 1 FROM step
                                  WHERE step.job = job.id AND step_id = later.step_id - 1)
                  AND NOT EXISTS (SELECT 1 FROM roster_step
                                  WHERE roster_step.job = job.id AND step_id = later.step_id - 1)))
               || ' left no record: it was not monitored, or none of its nodes has reported it' END
       ) AS lost_step,
       CASE WHEN origin <> 'slurm' THEN NULL
            WHEN coalesce((SELECT is_whole FROM roster WHERE roster.job = job.id), facts = 2)
            THEN NULL
            WHEN EXISTS (SELECT 1 FROM step CROSS JOIN only_step ON only_step.step = step.id
                         WHERE step.job = job.id) THEN NULL
            WHEN facts = 2 THEN 'the job''s first node has not reported which steps it started'
            ELSE 'the job is still running, or its end has not been reported' END AS open_end
FROM job;

CREATE VIEW job_verdict AS
SELECT id,
       CASE WHEN NOT has_ranks THEN 'none'
            WHEN coalesce(open_end, faulty_step, lost_step) IS NULL THEN 'complete'
            ELSE 'partial' END AS data,
       coalesce(
           (SELECT CASE WHEN has_ranks AND steps > 1 THEN
                        'step ' || (SELECT label FROM step_label WHERE id = step_fault.id) || ': '
                        ELSE '' END || fault
            FROM step_fault WHERE step_fault.id = faulty_step),
           'step ' || label || '.' || lost_step,
           CASE WHEN has_ranks THEN open_end END,
           CASE WHEN EXISTS (
               SELECT 1 FROM step LEFT JOIN part ON part.step = step.id
               LEFT JOIN world ON world.id = part.world
               WHERE step.job = job_evidence.id AND (step.ranks = 0 OR coalesce(reason, caveat) IS NOT NULL))
           THEN (SELECT reason FROM step_verdict
                 WHERE step_verdict.job = job_evidence.id AND (ranks > 0 OR NOT has_ranks)
                   AND reason IS NOT NULL
                 ORDER BY weight DESC, reason DESC LIMIT 1) END,
           CASE WHEN NOT has_ranks THEN 'no step has been recorded' END,
           (SELECT 'step ' || label || '.' || min(step_id) || ' ran without --monitor'
            FROM roster_step WHERE roster_step.job = job_evidence.id AND mark = '-')) AS reason
FROM job_evidence;

CREATE VIEW v1_job_data AS SELECT id AS job_key, data, reason FROM job_verdict;

DROP VIEW v1_steps;
CREATE VIEW v1_steps AS
SELECT id AS step_key, job AS job_key,
       (SELECT label FROM step_label WHERE step_label.id = step.id) AS step_id,
       name, app, start_time, end_time, exit_code, exit_signal, nodes, tasks, ranks,
       (SELECT data FROM step_verdict WHERE step_verdict.id = step.id) AS data,
       coalesce((SELECT fault FROM step_verdict WHERE step_verdict.id = step.id), reason) AS reason,
       (SELECT min(library) FROM part CROSS JOIN world ON world.id = part.world
        WHERE part.step = step.id) AS library,
       wall_time AS rank_seconds, mpi_time AS mpi_seconds, estimated_time AS sampled_seconds,
       p2p_msgs, p2p_bytes, offnode_bytes, coll_calls, coll_bytes, rma_bytes,
       (SELECT peak_bytes FROM step_rcache WHERE step_rcache.step = step.id) AS rcache_peak_bytes,
       (SELECT evictions FROM step_rcache WHERE step_rcache.step = step.id) AS rcache_evictions,
       (SELECT 100 * useful / capacity FROM step_efficiency WHERE step_efficiency.id = step.id)
           AS parallel_eff,
       (SELECT 100 * useful / peak FROM step_efficiency WHERE step_efficiency.id = step.id)
           AS load_balance,
       (SELECT 100 * peak / capacity FROM step_efficiency WHERE step_efficiency.id = step.id)
           AS comm_eff
FROM step;
