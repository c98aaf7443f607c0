INSERT OR IGNORE INTO part (step, world) VALUES (?1, ?2)
