INSERT OR IGNORE INTO operation (id, name, class, synchronising) VALUES (?1, ?2, ?3, ?4)
