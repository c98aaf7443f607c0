SELECT cluster, node, dropped FROM node_delivery WHERE dropped > 0
ORDER BY dropped DESC, cluster, node LIMIT :most
