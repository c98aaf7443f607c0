UPDATE step
SET nodes_loaded = nodes_loaded + 1,
    name = coalesce(name, ?2),
    app = coalesce(app, ?3),
    start_time = min(start_time, ?4),
    end_time = coalesce(max(end_time, ?5), end_time, ?5),
    exit_code = coalesce(max(exit_code, ?6), exit_code, ?6),
    exit_signal = coalesce(max(exit_signal, ?7), exit_signal, ?7),
    nodes = coalesce(nodes, ?8),
    tasks = coalesce(tasks, ?9),
    -- Why something was lost says more than why another node had nothing.
    reason = CASE WHEN ?11 > incomplete THEN coalesce(?10, reason) ELSE coalesce(reason, ?10) END,
    incomplete = max(incomplete, ?11),
    detail_dropped = max(detail_dropped, ?12)
WHERE id = ?1
