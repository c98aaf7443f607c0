SELECT cluster, partition, total(measured_ms) / total(node_ms) AS share
FROM usage CROSS JOIN usage_group ON usage_group.id = usage.usage_group
WHERE span = 'day' AND period >= date('now', 'localtime', '-1 day')
GROUP BY cluster, partition
