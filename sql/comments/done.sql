DELETE FROM comment_due WHERE job = ?1
