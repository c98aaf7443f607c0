-- Usage so far by cluster and partition, with both names escaped for Prometheus.
SELECT replace(replace(replace(cluster, '\', '\\'), '"', '\"'), char(10), '\n') AS cluster,
       replace(replace(replace(partition, '\', '\\'), '"', '\"'), char(10), '\n') AS partition,
       total(jobs) AS jobs,
       total(node_ms) / 1000 AS node_time,
       total(measured_ms) / 1000 AS measured_time,
       total(mpi_node_ms) / 1000 AS mpi_time,
       total(p2p_gb) * 1e9 + total(p2p_rest) AS p2p_bytes,
       total(offnode_gb) * 1e9 + total(offnode_rest) AS offnode_bytes,
       total(coll_gb) * 1e9 + total(coll_rest) AS coll_bytes,
       total(useful_us) / 1e6 AS useful_time,
       total(peak_us - useful_us) / 1e6 AS imbalance_time,
       total(capacity_us - peak_us) / 1e6 AS communication_time,
       total(useful_us) / total(capacity_us) AS parallel_eff,
       total(useful_us) / total(peak_us) AS load_balance,
       total(peak_us) / total(capacity_us) AS comm_eff
FROM usage CROSS JOIN usage_group ON usage_group.id = usage.usage_group
WHERE span = 'month' AND (uid = :caller_uid OR :caller_sees_all)
GROUP BY usage_group.cluster, usage_group.partition
