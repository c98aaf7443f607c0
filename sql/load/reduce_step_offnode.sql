UPDATE step SET offnode_bytes = offnode_bytes - :bytes WHERE id = :step
