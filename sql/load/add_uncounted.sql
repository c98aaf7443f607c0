INSERT OR IGNORE INTO step_uncounted (step, library) VALUES (:step, :library)
