UPDATE step
SET app = coalesce(CASE WHEN ranks = 0 OR ?5 THEN ?4 END, app),
    ranks = ranks + ?2,
    ranks_finalized = ranks_finalized + ?3,
    wall_time = CASE ranks WHEN 0 THEN 0 ELSE wall_time END + ?6,
    mpi_time = CASE ranks WHEN 0 THEN 0 ELSE mpi_time END + ?7,
    estimated_time = CASE ranks WHEN 0 THEN 0 ELSE estimated_time END + ?8,
    p2p_msgs = CASE ranks WHEN 0 THEN 0 ELSE p2p_msgs END + ?9,
    p2p_bytes = CASE ranks WHEN 0 THEN 0 ELSE p2p_bytes END + ?10,
    offnode_bytes = CASE ranks WHEN 0 THEN 0 ELSE offnode_bytes END + ?11,
    coll_calls = CASE ranks WHEN 0 THEN 0 ELSE coll_calls END + ?12,
    coll_bytes = CASE ranks WHEN 0 THEN 0 ELSE coll_bytes END + ?13,
    rma_bytes = CASE ranks WHEN 0 THEN 0 ELSE rma_bytes END + ?14
WHERE id = ?1
