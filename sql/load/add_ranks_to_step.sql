UPDATE step
SET app = coalesce(CASE WHEN ranks = 0 OR :has_rank_0 THEN :app END, app),
    ranks = ranks + :ranks,
    ranks_finalized = ranks_finalized + :ranks_finalized,
    wall_time = CASE ranks WHEN 0 THEN 0 ELSE wall_time END + :wall_time,
    mpi_time = CASE ranks WHEN 0 THEN 0 ELSE mpi_time END + :mpi_time,
    estimated_time = CASE ranks WHEN 0 THEN 0 ELSE estimated_time END + :estimated_time,
    p2p_msgs = CASE ranks WHEN 0 THEN 0 ELSE p2p_msgs END + :p2p_msgs,
    p2p_bytes = CASE ranks WHEN 0 THEN 0 ELSE p2p_bytes END + :p2p_bytes,
    offnode_bytes = CASE ranks WHEN 0 THEN 0 ELSE offnode_bytes END + :offnode_bytes,
    coll_calls = CASE ranks WHEN 0 THEN 0 ELSE coll_calls END + :coll_calls,
    coll_bytes = CASE ranks WHEN 0 THEN 0 ELSE coll_bytes END + :coll_bytes,
    rma_bytes = CASE ranks WHEN 0 THEN 0 ELSE rma_bytes END + :rma_bytes
WHERE id = :step
