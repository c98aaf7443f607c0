DELETE FROM job WHERE id = :job
