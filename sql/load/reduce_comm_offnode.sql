UPDATE comm SET offnode_bytes = offnode_bytes - ?3 WHERE part = ?1 AND key = ?2
