DELETE FROM node_delivery
WHERE NOT EXISTS (SELECT 1 FROM delivering_node AS kept
                  WHERE kept.cluster = node_delivery.cluster AND kept.node = node_delivery.node)
