INSERT INTO bundle (step, node, start_ns) VALUES (?1, ?2, ?3)
