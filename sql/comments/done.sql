DELETE FROM comment_due WHERE job = :job
