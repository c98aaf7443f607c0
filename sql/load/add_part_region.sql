INSERT INTO part_region (part, name, ranks, calls, time, mpi_time, estimated, p2p_msgs, p2p_bytes,
                         coll_bytes, longest, most_useful, most_useful_rank, threaded, unended,
                         unbegun)
VALUES (:part, :name, :ranks, :calls, :time, :mpi_time, :estimated, :p2p_msgs, :p2p_bytes,
        :coll_bytes, :longest, :most_useful, :most_useful_rank, :threaded, :unended, :unbegun)
ON CONFLICT (part, name) DO UPDATE
SET ranks = ranks + :ranks,
    calls = calls + :calls,
    time = time + :time,
    mpi_time = mpi_time + :mpi_time,
    estimated = max(estimated, :estimated),
    p2p_msgs = p2p_msgs + :p2p_msgs,
    p2p_bytes = p2p_bytes + :p2p_bytes,
    coll_bytes = coll_bytes + :coll_bytes,
    longest = max(longest, :longest),
    most_useful = max(most_useful, :most_useful),
    most_useful_rank = CASE WHEN (:most_useful, -:most_useful_rank) > (most_useful, -most_useful_rank)
                            THEN :most_useful_rank ELSE most_useful_rank END,
    threaded = max(threaded, :threaded),
    unended = unended + :unended,
    unbegun = unbegun + :unbegun
