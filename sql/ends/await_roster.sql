-- A job whose first node never spoke may have had more steps than those that came.
INSERT OR IGNORE INTO roster (job, is_whole) SELECT id, 0 FROM job WHERE id = :job AND facts = 0
