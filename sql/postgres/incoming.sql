-- Takes the rows of sql/queries/changes.sql.
CREATE TEMP TABLE incoming (
    changed bigint, job_key bigint, recorded float8,
    cluster text, job_id text, raw_id bigint, restarts bigint, origin text, uid bigint,
    user_name text, name text, account text, partition text, qos text, state text,
    exit_code bigint, exit_signal bigint, submit_time float8, start_time float8, end_time float8,
    nodes bigint, node_list text, node_seconds float8, measured_node_seconds float8,
    step_key bigint, step_id text, step_name text, app text, step_start float8, step_end float8,
    step_exit_code bigint, step_exit_signal bigint, step_nodes bigint, tasks bigint, ranks bigint,
    data text, reason text, library text, rank_seconds float8, mpi_seconds float8,
    sampled_seconds float8, p2p_msgs numeric, p2p_bytes numeric, offnode_bytes numeric,
    coll_calls numeric, coll_bytes numeric, rma_bytes numeric, rcache_peak_bytes numeric,
    rcache_evictions numeric
) ON COMMIT DROP;
COPY incoming FROM STDIN;
