UPDATE comm SET offnode_bytes = NULL WHERE part = :part
