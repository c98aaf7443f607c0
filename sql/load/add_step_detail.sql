-- Of equal tasks the lowest is named, so that the order of the nodes' bundles does not matter.
INSERT INTO step_detail
VALUES (:step, 1, :cpus, :memory_mb, :user_us / 1e6, :system_us / 1e6,
        :min_cpu_us / 1e6, :node, :min_cpu_task,
        :max_rss, CASE WHEN :max_rss THEN :node END, :max_rss_task)
ON CONFLICT (step) DO UPDATE
SET reported = reported + 1,
    cpus = cpus + excluded.cpus,
    memory_mb = memory_mb + excluded.memory_mb,
    user_cpu = user_cpu + excluded.user_cpu,
    system_cpu = system_cpu + excluded.system_cpu,
    (min_cpu, min_cpu_task, min_cpu_node) = (
        SELECT min_cpu, min_cpu_task, min_cpu_node
        UNION ALL SELECT excluded.min_cpu, excluded.min_cpu_task, excluded.min_cpu_node
        ORDER BY 1, 2),
    (max_rss, max_rss_task, max_rss_node) = (
        SELECT max_rss, max_rss_task, max_rss_node
        UNION ALL SELECT excluded.max_rss, excluded.max_rss_task, excluded.max_rss_node
        ORDER BY 1 DESC, 2)
