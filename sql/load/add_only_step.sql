INSERT OR IGNORE INTO only_step (step) VALUES (:step)
