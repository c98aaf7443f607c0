-- A row for each communicator that was used; with :fold, for those of one name and size together.
-- With :waited, only those in which ranks waited for a hundredth of their time or more.
WITH piece AS (
    -- A communicator that spans steps has several pieces; the first has its least-waiting rank.
    SELECT comm.*, world,
           row_number() OVER (PARTITION BY world, key ORDER BY sync_least, sync_least_rank) AS place
    FROM selected_part CROSS JOIN comm ON comm.part = selected_part.id
    WHERE spans_steps
), whole AS (
    SELECT comm.id, ranks, EXISTS (SELECT 1 FROM comm_op WHERE comm_op.comm = comm.id) AS used,
           p2p_msgs, p2p_bytes, offnode_bytes, coll_calls, coll_bytes, o2a_bytes, a2o_bytes,
           a2a_bytes, rma_bytes, time, estimated_time, sync_time, sync_least AS least,
           sync_second AS second, sync_least_rank AS least_rank,
           sync_least_mpi_time AS least_mpi_time, members_mpi_time
    FROM selected_part CROSS JOIN comm ON comm.part = selected_part.id
    WHERE NOT spans_steps
    UNION ALL
    SELECT min(id) AS id, sum(ranks) AS ranks,
           max(EXISTS (SELECT 1 FROM comm_op WHERE comm = piece.id)) AS used,
           exact_sum(p2p_msgs) AS p2p_msgs, exact_sum(p2p_bytes) AS p2p_bytes,
           exact_sum(offnode_bytes) AS offnode_bytes, exact_sum(coll_calls) AS coll_calls,
           exact_sum(coll_bytes) AS coll_bytes, exact_sum(o2a_bytes) AS o2a_bytes,
           exact_sum(a2o_bytes) AS a2o_bytes, exact_sum(a2a_bytes) AS a2a_bytes,
           exact_sum(rma_bytes) AS rma_bytes, exact_sum(time) AS time,
           exact_sum(estimated_time) AS estimated_time, exact_sum(sync_time) AS sync_time,
           min(sync_least) AS least,
           min(CASE place WHEN 1 THEN sync_second ELSE sync_least END) AS second,
           max(CASE place WHEN 1 THEN sync_least_rank END) AS least_rank,
           max(CASE place WHEN 1 THEN sync_least_mpi_time END) AS least_mpi_time,
           exact_sum(members_mpi_time) AS members_mpi_time
    FROM piece GROUP BY world, key
), judged AS (
    SELECT whole.*, comm.world, kind, name, comm.size, members, instances, label, number,
           CASE WHEN NOT unevenly_paused THEN max(sync_time - ranks * least, 0.0) END AS wait_time,
           -- Every other member waited clearly longer than this one, which was not held up in
           -- MPI itself.
           CASE WHEN NOT unevenly_paused AND second - least >= max(0.05, 0.05 * rank_wall_time)
                 AND second >= 1.5 * least
                 AND second - least >= 0.5 * (sync_time - ranks * least) / (ranks - 1)
                 AND (members_mpi_time - least_mpi_time) / (ranks - 1) - least_mpi_time
                     >= 0.5 * (second - least)
                THEN least_rank END AS straggler,
           rank_wall_time, name <> 'MPI_COMM_WORLD' AS is_not_world,
           CASE WHEN :fold THEN 0 ELSE CAST(members AS INTEGER) END AS first_member,
           CASE WHEN :fold THEN 0 ELSE members END AS own_members,
           CASE WHEN :fold THEN 0 ELSE whole.id END AS own_id
    FROM whole
    CROSS JOIN selected_comm AS comm ON comm.id = whole.id
    CROSS JOIN selected_world AS world ON world.id = comm.world
    CROSS JOIN selected_evenness AS evenness ON evenness.world = comm.world
    WHERE used AND (kind <> 'none' OR max(coalesce(p2p_msgs, 0), coalesce(p2p_bytes, 0),
        coalesce(coll_calls, 0), coalesce(coll_bytes, 0), coalesce(rma_bytes, 0)) > 0)
)
SELECT label AS JobID, number AS World, name AS Comm, size AS Size,
       CASE count(*) WHEN 1 THEN members END AS Members,
       count(*) AS Count, exact_sum(instances) AS Instances, kind AS Kind,
       exact_sum(p2p_msgs) AS P2PMsgs, exact_sum(p2p_bytes) AS P2PBytes,
       exact_sum(offnode_bytes) AS OffNodeBytes, exact_sum(coll_calls) AS CollCalls,
       exact_sum(coll_bytes) AS CollBytes, exact_sum(o2a_bytes) AS O2ABytes,
       exact_sum(a2o_bytes) AS A2OBytes, exact_sum(a2a_bytes) AS A2ABytes,
       exact_sum(rma_bytes) AS RMABytes, exact_sum(time) AS Time,
       exact_sum(wait_time) AS WaitTime,
       CASE WHEN min(straggler) = max(straggler) THEN min(straggler) END AS Straggler,
       total(estimated_time) > 0.01 * total(time) AS estimated,
       min(id) AS comm, world AS world_id, ranks, exact_sum(sync_time) AS sync_time,
       second - least AS lead
FROM judged
WHERE NOT coalesce(:waited, 0) OR wait_time >= 0.01 * ranks * rank_wall_time
-- With the same terms in both, SQLite sorts only once.
GROUP BY number, judged.size, is_not_world, name, first_member, own_members, judged.kind, own_id
ORDER BY number, judged.size DESC, is_not_world, name, first_member, own_members, judged.kind, own_id
