INSERT INTO step_usage (step, ranks, total_cpu, max_rss, wire_bytes, wire_shared, transport)
VALUES (:step, :ranks, :total_cpu, :max_rss, :wire_bytes, :wire_shared, :transport)
ON CONFLICT (step) DO UPDATE
SET ranks = ranks + :ranks,
    total_cpu = total_cpu + :total_cpu,
    max_rss = max(max_rss, :max_rss),
    wire_bytes = wire_bytes + :wire_bytes,
    wire_shared = max(wire_shared, :wire_shared),
    transport = transport | :transport
