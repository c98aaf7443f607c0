DELETE FROM job WHERE id = :job AND facts = 0 AND NOT EXISTS (SELECT 1 FROM step WHERE job = :job)
