INSERT INTO bundle (step, node, start_ns) VALUES (:step, :node, :start_ns)
