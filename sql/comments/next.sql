-- The comment that has waited longest. It holds figures only, and no text of the user's. It is in
-- lower case, to which some releases of sacctmgr would turn it anyway.
--
-- The text is NULL after three days of tries, and for an id that has run again since, because
-- sacctmgr changes an id's latest run.
WITH next AS (
    SELECT job, tries FROM comment_due WHERE due <= CAST(strftime('%s', 'now') AS INTEGER)
    ORDER BY due LIMIT 1
),
sums AS (
    SELECT 100 * exact_sum(mpi_time) / exact_sum(wall_time) AS mpi,
           total(estimated_time) > total(mpi_time) / 100 AS estimated,
           1.0 * exact_sum(p2p_bytes) AS p2p,
           100.0 * exact_sum(offnode_bytes) / exact_sum(p2p_bytes) AS offnode,
           1.0 * exact_sum(coll_bytes) AS coll
    FROM step
    WHERE job = (SELECT job FROM next) AND ranks > 0
),
unit (bytes, format) AS (
    VALUES (1, '%.0f'), (1 << 10, '%.1fk'), (1 << 20, '%.1fm'), (1 << 30, '%.1fg'),
           (1 << 40, '%.1ft'), (1 << 50, '%.1fp')
)
-- sacctmgr gets the label (7_3, 7+0), not the raw id: that of an array's last task, or of a
-- heterogeneous job's first component, would also change the other tasks or components.
SELECT job.id AS job, (SELECT label FROM job_label WHERE id = job.id) AS label, cluster,
       CASE WHEN tries < 17 AND NOT EXISTS (
           SELECT 1 FROM job AS later
           WHERE later.job_id = job.job_id AND later.cluster = job.cluster
             AND (later.start_time, later.restart) > (job.start_time, job.restart))
       THEN 'mpiacct:'
            || CASE WHEN mpi IS NULL THEN ''
                    ELSE printf(' mpi=%s%.1f%%', substr('~', 1, estimated), mpi) END
            || coalesce((SELECT ' p2p=' || printf(format, p2p / bytes) FROM unit
                         WHERE bytes <= max(p2p, 1) ORDER BY bytes DESC LIMIT 1), '')
            || CASE WHEN offnode IS NULL THEN '' ELSE printf(' offnode=%.1f%%', offnode) END
            || coalesce((SELECT ' coll=' || printf(format, coll / bytes) FROM unit
                         WHERE bytes <= max(coll, 1) ORDER BY bytes DESC LIMIT 1), '')
            || coalesce((SELECT printf(' eff=%.1f%% lb=%.1f%% comm=%.1f%%', parallel_eff,
                                       load_balance, comm_eff)
                         FROM v1_jobs WHERE job_key = job.id AND load_balance IS NOT NULL), '')
            || (SELECT CASE data WHEN 'partial' THEN ' partial' ELSE '' END
                FROM job_verdict WHERE job_verdict.id = job.id)
       END AS text
FROM next CROSS JOIN job ON job.id = next.job CROSS JOIN sums
