-- The evidence of each world's ranks on each node, by world. Where format 1's bundle is gone,
-- useful time comes from the time in MPI, taking the node's ranks to have run equally long.
WITH node AS (
    SELECT world, part, bundle, ranks, useful, most_useful, most_useful_rank, second_most_useful,
           least_useful, least_useful_rank, second_least_useful, longest
    FROM selected_work
    UNION ALL
    SELECT world, part, bundle, ranks, wall_time - mpi_time, wall_time / ranks - least_mpi_time,
           least_mpi_rank, wall_time / ranks - second_mpi_time, NULL, NULL, NULL, wall_time / ranks
    FROM selected_part CROSS JOIN part_node ON part_node.part = selected_part.id
    WHERE mpi_time IS NULL
       OR NOT EXISTS (SELECT 1 FROM part_work
                      WHERE part_work.part = part_node.part AND part_work.bundle = part_node.bundle)
          AND NOT EXISTS (SELECT 1 FROM bundle_data WHERE bundle_data.bundle = part_node.bundle)
)
SELECT world, node.ranks, wall_time, longest, useful,
       most_useful, most_useful_rank, second_most_useful,
       least_useful, least_useful_rank, second_least_useful,
       p2p_sent_bytes, busiest_bytes, busiest_rank, second_busiest_bytes,
       sampled_time, cpu_time, cpu_wait, most_cpu_wait, busiest_cpu_time, busiest_cpu_wait,
       node_cpus, busy_threads, crowded_cpu_count, crowded_threads,
       local_transport, remote_transport, local_tcp_bytes,
       tcp_bytes, tcp_retransmits, tcp_busy_time, most_tcp_busy_time, tcp_receiver_time,
       tcp_rtt, tcp_least_rtt, tcp_link_rate, tcp_delivery_rate,
       (SELECT sum(rate) FROM node_port
        WHERE bundle = node.bundle AND type <> 'Ethernet' AND sent_bytes > 0) AS port_rate,
       (SELECT max(sum(sent_bytes), sum(recv_bytes)) FROM node_port
        WHERE bundle = node.bundle AND type <> 'Ethernet') AS port_bytes,
       (SELECT min(device) FROM node_port WHERE bundle = node.bundle AND type <> 'Ethernet') AS port,
       (SELECT bundle.node FROM bundle WHERE id = node.bundle) AS node,
       waiting_ranks, crowded_cpus, crowded_ranks
FROM node
CROSS JOIN part_node ON part_node.part = node.part AND part_node.bundle = node.bundle
LEFT JOIN part_usage ON part_usage.part = node.part AND part_usage.bundle = node.bundle
ORDER BY world, most_useful_rank
