UPDATE step
SET nodes_loaded = nodes_loaded + 1,
    name = coalesce(name, :name),
    app = coalesce(app, :app),
    start_time = min(start_time, :start_time),
    end_time = coalesce(max(end_time, :end_time), end_time, :end_time),
    exit_code = coalesce(max(exit_code, :exit_code), exit_code, :exit_code),
    exit_signal = coalesce(max(exit_signal, :exit_signal), exit_signal, :exit_signal),
    nodes = coalesce(nodes, :nodes),
    tasks = coalesce(tasks, :tasks),
    -- A node that lost data gives the step's reason, before a node that merely saw no MPI.
    reason = CASE WHEN :incomplete > incomplete THEN coalesce(:reason, reason)
        ELSE coalesce(reason, :reason) END,
    incomplete = max(incomplete, :incomplete),
    detail_dropped = max(detail_dropped, :detail_dropped)
WHERE id = :step
