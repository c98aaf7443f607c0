INSERT INTO part_node (part, bundle, ranks, rank_list, wall_time, mpi_time, least_mpi_time,
                       least_mpi_rank, p2p_sent_bytes, p2p_recv_bytes, busiest_bytes, busiest_rank,
                       second_mpi_time, second_busiest_bytes, threaded, least_paused, most_paused)
VALUES (:part, :bundle, :ranks, :rank_list, :wall_time, :mpi_time, :least_mpi_time,
        :least_mpi_rank, :p2p_sent_bytes, :p2p_recv_bytes, :busiest_bytes, :busiest_rank,
        :second_mpi_time, :second_busiest_bytes, :threaded, :least_paused, :most_paused)
