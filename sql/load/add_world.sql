INSERT INTO world (key, start_time, size) VALUES (?1, ?2, ?3)
