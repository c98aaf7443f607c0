INSERT OR IGNORE INTO part (step, world) VALUES (:step, :world)
