-- Usage by the key :by, within the days and lists that report/site/usage.c sets.
WITH slice (span, first, last) AS (
    VALUES ('day', :first_day, :head_end), ('month', :first_month, :last_month),
           ('day', :tail_start, :last_day)
),
sums AS (
    SELECT CASE :by WHEN 'account' THEN account WHEN 'user' THEN uid WHEN 'app' THEN app
                    WHEN 'partition' THEN partition WHEN 'cluster' THEN cluster
                    WHEN 'all' THEN 'all' WHEN 'day' THEN period
                    ELSE substr(period, 1, 7) END AS key,
           max(user) AS user,
           sum(CASE :by WHEN 'app' THEN shares ELSE jobs END) AS jobs,
           sum(steps) AS steps,
           total(node_ms) AS node_ms, total(measured_ms) AS measured_ms,
           total(mpi_node_ms) AS mpi_node_ms,
           total(wall_us) AS wall_us, total(mpi_us) AS mpi_us, total(estimated_us) AS estimated_us,
           sum(p2p_steps) AS p2p_steps, giga_sum(p2p_gb, p2p_rest) AS p2p,
           total(placed_gb * 1e9 + placed_rest) AS placed,
           giga_sum(offnode_gb, offnode_rest) AS offnode,
           sum(coll_steps) AS coll_steps, giga_sum(coll_gb, coll_rest) AS coll,
           sum(rma_steps) AS rma_steps, giga_sum(rma_gb, rma_rest) AS rma,
           total(useful_us) AS useful_us, total(peak_us) AS peak_us,
           total(capacity_us) AS capacity_us,
           max(rcache_peak) AS rcache_peak
    FROM slice
    CROSS JOIN usage ON usage.span = slice.span AND period BETWEEN first AND last
    CROSS JOIN usage_group ON usage_group.id = usage.usage_group
    WHERE (:caller_sees_all OR uid = :caller_uid)
      AND (:uids IS NULL OR instr(:uids, ',' || uid || ','))
      AND (:accounts IS NULL OR instr(:accounts, ',' || account || ','))
      AND (:partitions IS NULL OR instr(:partitions, ',' || partition || ','))
      AND (:clusters IS NULL OR instr(:clusters, ',' || cluster || ','))
    GROUP BY 1
)
SELECT CASE :by WHEN 'user' THEN coalesce(nullif(user, ''), CAST(key AS TEXT))
                ELSE nullif(key, '') END AS Key,
       jobs AS Jobs,
       steps AS Steps,
       round(nullif(node_ms, 0) / 3600000, 9) AS NodeHours,
       round(100 * measured_ms / node_ms, 4) AS MeasuredPct,
       round(100 * mpi_us / wall_us, 4) AS MPIPct,
       CASE WHEN wall_us > 0 THEN round(mpi_node_ms / 3600000, 9) END AS MPINodeHours,
       CASE WHEN p2p_steps THEN p2p END AS P2PBytes,
       CASE WHEN placed > 0 OR (p2p_steps AND p2p = 0) THEN offnode END AS OffNodeBytes,
       round(100.0 * offnode / placed, 4) AS OffNodePct,
       CASE WHEN coll_steps THEN coll END AS CollBytes,
       CASE WHEN rma_steps THEN rma END AS RMABytes,
       nullif(rcache_peak, -1) AS RcachePeak,
       round(100.0 * useful_us / capacity_us, 4) AS ParallelEff,
       round(100.0 * useful_us / peak_us, 4) AS LoadBalance,
       round(100.0 * peak_us / capacity_us, 4) AS CommEff,
       estimated_us > 0.01 * mpi_us AS estimated
FROM sums
ORDER BY CASE WHEN :by NOT IN ('day', 'month') THEN node_ms END DESC, 1
