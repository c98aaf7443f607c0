-- Adds the shares of job :job to its day and month if :sign is 1, and takes them out if it is -1.
INSERT INTO usage
SELECT span.name, substr(day, 1, span.length), usage_group, :sign,
       :sign * jobs, :sign * steps, :sign * node_ms, :sign * measured_ms, :sign * mpi_node_ms,
       :sign * wall_us, :sign * mpi_us, :sign * estimated_us,
       :sign * p2p_steps, :sign * p2p_gb, :sign * p2p_rest, :sign * placed_gb, :sign * placed_rest,
       :sign * offnode_gb, :sign * offnode_rest,
       :sign * coll_steps, :sign * coll_gb, :sign * coll_rest,
       :sign * rma_steps, :sign * rma_gb, :sign * rma_rest,
       coalesce(rcache_peak, -1), -1, :sign * useful_us, :sign * peak_us, :sign * capacity_us
FROM usage_share CROSS JOIN span
WHERE job = :job
ON CONFLICT (span, period, usage_group) DO UPDATE SET
    shares = shares + excluded.shares,
    jobs = jobs + excluded.jobs,
    steps = steps + excluded.steps,
    node_ms = node_ms + excluded.node_ms,
    measured_ms = measured_ms + excluded.measured_ms,
    mpi_node_ms = mpi_node_ms + excluded.mpi_node_ms,
    wall_us = wall_us + excluded.wall_us,
    mpi_us = mpi_us + excluded.mpi_us,
    estimated_us = estimated_us + excluded.estimated_us,
    p2p_steps = p2p_steps + excluded.p2p_steps,
    p2p_gb = p2p_gb + excluded.p2p_gb,
    p2p_rest = p2p_rest + excluded.p2p_rest,
    placed_gb = placed_gb + excluded.placed_gb,
    placed_rest = placed_rest + excluded.placed_rest,
    offnode_gb = offnode_gb + excluded.offnode_gb,
    offnode_rest = offnode_rest + excluded.offnode_rest,
    coll_steps = coll_steps + excluded.coll_steps,
    coll_gb = coll_gb + excluded.coll_gb,
    coll_rest = coll_rest + excluded.coll_rest,
    rma_steps = rma_steps + excluded.rma_steps,
    rma_gb = rma_gb + excluded.rma_gb,
    rma_rest = rma_rest + excluded.rma_rest,
    useful_us = useful_us + excluded.useful_us,
    peak_us = peak_us + excluded.peak_us,
    capacity_us = capacity_us + excluded.capacity_us,
    rcache_peak = max(rcache_peak, excluded.rcache_peak)
