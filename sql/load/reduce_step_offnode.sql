UPDATE step SET offnode_bytes = offnode_bytes - ?2 WHERE id = ?1
