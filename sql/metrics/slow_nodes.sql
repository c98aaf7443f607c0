-- The nodes that their last network test of the week found slow: for each cluster a row with their
-- number, and then up to :most rows with a name. It takes three nodes to blame one, or to clear it.
WITH latest AS (
    SELECT cluster, name, max(time), slow_latency OR slow_bandwidth AS is_slow
    FROM watched_run AS run CROSS JOIN nettest_node ON nettest_node.run = run.id
    WHERE uid IN (0, :service_uid) AND last_seen > strftime('%s', 'now') - 7 * 86400
      AND bandwidth > 0 AND (SELECT nodes FROM nettest_run WHERE id = run.id) >= 3
    GROUP BY cluster, name
)
SELECT cluster, NULL AS node, sum(is_slow) AS slow_nodes, NULL AS is_slow FROM latest GROUP BY cluster
UNION ALL
SELECT * FROM (SELECT cluster, name, NULL, 1 FROM latest WHERE is_slow ORDER BY 1, 2 LIMIT :most)
