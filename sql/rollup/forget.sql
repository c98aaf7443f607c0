DELETE FROM usage_share WHERE job = :job
