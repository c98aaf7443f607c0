INSERT INTO nettest_node (
    run, position, name, canary, latency, bandwidth, slow_latency, slow_bandwidth, leaf)
VALUES (
    :run, :position, :name, :canary, :latency, :bandwidth, :slow_latency, :slow_bandwidth, :leaf)
