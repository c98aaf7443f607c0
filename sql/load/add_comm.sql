INSERT INTO comm (part, key, kind, name, name_rank, size, members, instances, ranks, p2p_msgs,
                  p2p_bytes, offnode_bytes, coll_calls, coll_bytes, o2a_bytes, a2o_bytes,
                  a2a_bytes, rma_bytes, time, estimated_time, sync_time, sync_least,
                  sync_least_rank, sync_second, members_mpi_time, sync_least_mpi_time)
VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11, ?12, ?13, ?14, ?15, ?16, ?17, ?18, ?19, ?20,
        ?21, ?22, ?23, ?24, ?25, ?26)
ON CONFLICT (part, key) DO UPDATE
SET name = CASE WHEN ?5 < name_rank THEN ?4 ELSE name END,
    name_rank = min(name_rank, ?5),
    size = coalesce(size, ?6),
    members = coalesce(members, ?7),
    instances = max(instances, ?8),
    ranks = ranks + ?9,
    p2p_msgs = p2p_msgs + ?10,
    p2p_bytes = p2p_bytes + ?11,
    offnode_bytes = offnode_bytes + ?12,
    coll_calls = coll_calls + ?13,
    coll_bytes = coll_bytes + ?14,
    o2a_bytes = o2a_bytes + ?15,
    a2o_bytes = a2o_bytes + ?16,
    a2a_bytes = a2a_bytes + ?17,
    rma_bytes = rma_bytes + ?18,
    time = time + ?19,
    estimated_time = estimated_time + ?20,
    sync_time = sync_time + ?21,
    sync_least = min(sync_least, ?22),
    sync_least_rank = CASE WHEN (?22, ?23) < (sync_least, sync_least_rank) THEN ?23
                           WHEN ?22 >= sync_least THEN sync_least_rank END,
    sync_least_mpi_time = CASE WHEN (?22, ?23) < (sync_least, sync_least_rank) THEN ?26
                               WHEN ?22 >= sync_least THEN sync_least_mpi_time END,
    members_mpi_time = members_mpi_time + ?25,
    sync_second = min(max(sync_least, ?22), coalesce(sync_second, 1e300), coalesce(?24, 1e300))
