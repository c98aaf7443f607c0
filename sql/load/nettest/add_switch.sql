INSERT INTO nettest_switch (
    run, position, name, height, nodes, inside_latency, inside_bandwidth, latency, bandwidth,
    streams, full_bandwidth, slow_latency, slow_bandwidth)
VALUES (
    :run, :position, :name, :height, :nodes, :inside_latency, :inside_bandwidth, :latency,
    :bandwidth, :streams, :full_bandwidth, :slow_latency, :slow_bandwidth)
