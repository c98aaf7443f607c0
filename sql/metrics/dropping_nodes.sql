SELECT cluster, node, dropped FROM delivering_node WHERE dropped > 0
ORDER BY dropped DESC, cluster, node LIMIT :most
