SELECT id FROM part WHERE step = ?1 AND world = ?2
