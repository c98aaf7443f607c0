SELECT 1 FROM wanted WHERE list = 'nodes' AND value = :node
