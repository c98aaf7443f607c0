UPDATE comm SET offnode_bytes = offnode_bytes - :bytes WHERE part = :part AND key = :key
