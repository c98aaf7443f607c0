-- The :limit applications of jobs with the most node time in MPI, with the parameters of site.sql.
WITH allowed AS (
    SELECT id FROM usage_group
    WHERE (:caller_sees_all OR uid = :caller_uid)
      AND (:uids IS NULL OR instr(:uids, ',' || uid || ','))
      AND (:accounts IS NULL OR instr(:accounts, ',' || account || ','))
      AND (:partitions IS NULL OR instr(:partitions, ',' || partition || ','))
      AND (:clusters IS NULL OR instr(:clusters, ',' || cluster || ','))
),
top AS (
    SELECT job, usage_group
    FROM usage_share INDEXED BY usage_share_by_mpi
    WHERE mpi_node_ms > 0 AND day BETWEEN :first_day AND :last_day AND +usage_group IN allowed
    ORDER BY mpi_node_ms DESC
    LIMIT coalesce(:limit, -1)
)
SELECT (SELECT label FROM job_label WHERE id = job) AS JobID,
       coalesce(nullif(user, ''), CAST(uid AS TEXT)) AS User,
       nullif(account, '') AS Account,
       nullif(partition, '') AS "Partition",
       nullif(app, '') AS App,
       day AS Day,
       round(node_ms / 3.6e6, 9) AS NodeHours,
       round(100.0 * mpi_us / wall_us, 4) AS MPIPct,
       round(mpi_node_ms / 3.6e6, 9) AS MPINodeHours,
       round(100 * (offnode_gb * 1e9 + offnode_rest) / (placed_gb * 1e9 + placed_rest), 4)
           AS OffNodePct,
       (SELECT data FROM job_verdict WHERE id = job) AS Data,
       round(100.0 * useful_us / capacity_us, 4) AS ParallelEff,
       round(100.0 * useful_us / peak_us, 4) AS LoadBalance,
       round(100.0 * peak_us / capacity_us, 4) AS CommEff,
       estimated_us > 0.01 * mpi_us AS estimated
FROM top CROSS JOIN usage_share USING (job, usage_group)
CROSS JOIN usage_group ON usage_group.id = top.usage_group
ORDER BY mpi_node_ms DESC, job
