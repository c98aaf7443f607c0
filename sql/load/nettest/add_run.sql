INSERT INTO nettest_run (
    step, number, tool, tool_version, mode, start_time, end_time, seed, nodes, canaries, ranks,
    threads, node_list, mpi_library, ucx_version, settings, problem, verdict, typical_latency,
    typical_bandwidth)
VALUES (
    :step, (SELECT coalesce(max(number), 0) + 1 FROM nettest_run WHERE step = :step),
    :tool, :tool_version, :mode, :start_time, :end_time, :seed, :nodes, :canaries, :ranks,
    :threads, :node_list, :mpi_library, :ucx_version, :settings, :problem, :verdict,
    :typical_latency, :typical_bandwidth)
