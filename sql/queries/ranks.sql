SELECT label AS JobID, number AS World, rank AS Rank, nullif(node, '') AS Node, pid AS PID,
       record.app AS App,
       CASE state WHEN 0 THEN 'finalized' WHEN 1 THEN 'in MPI' ELSE 'outside MPI' END AS State,
       wall_time AS RankTime, mpi_time AS MPITime,
       round(100.0 * mpi_time / wall_time, 4) AS MPIPct, sync_time AS SyncTime,
       sent_bytes AS SentBytes, recv_bytes AS RecvBytes, p2p_msgs AS P2PMsgs,
       p2p_bytes AS P2PBytes, p2p_recv_bytes AS P2PRecvBytes,
       offnode_bytes AS OffNodeBytes, coll_calls AS CollCalls,
       coll_bytes AS CollBytes, rma_bytes AS RMABytes,
       nullif(operation.name, '') AS LastCall,
       total_cpu AS TotalCPU, cpu_wait AS CPUWait, cpus AS CPUs, threads AS Threads,
       max_rss AS MaxRSS, wire_bytes AS WireBytes, busy_threads AS BusyThreads,
       estimated_time > 0.01 * mpi_time AS estimated
FROM selected_step
CROSS JOIN bundle ON bundle.step = selected_step.id
CROSS JOIN bundle_ranks(bundle.id) AS record
CROSS JOIN selected_world AS world ON world.id = record.world
LEFT JOIN operation ON operation.id = last_op
ORDER BY number, rank
