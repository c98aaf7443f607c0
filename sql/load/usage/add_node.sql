INSERT INTO part_usage (part, bundle, ranks, sampled_time, cpu_time, cpu_wait, most_cpu_wait,
                        busiest_cpu_time, busiest_cpu_wait, waiting_ranks, node_cpus, busy_threads,
                        crowded_cpus, crowded_cpu_count, crowded_ranks, crowded_threads,
                        local_transport, remote_transport, local_tcp_bytes, tcp_bytes,
                        tcp_retransmits, tcp_busy_time, most_tcp_busy_time, tcp_receiver_time,
                        tcp_rtt, tcp_least_rtt, tcp_link_rate, tcp_delivery_rate)
VALUES (:part, :bundle, :ranks, :sampled_time, :cpu_time, :cpu_wait, :most_cpu_wait,
        :busiest_cpu_time, :busiest_cpu_wait, :waiting_ranks, :node_cpus, :busy_threads,
        :crowded_cpus, :crowded_cpu_count, :crowded_ranks, :crowded_threads, :local_transport,
        :remote_transport, :local_tcp_bytes, :tcp_bytes, :tcp_retransmits, :tcp_busy_time,
        :most_tcp_busy_time, :tcp_receiver_time, :tcp_rtt, :tcp_least_rtt, :tcp_link_rate,
        :tcp_delivery_rate)
