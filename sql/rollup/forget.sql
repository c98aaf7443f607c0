DELETE FROM usage_share WHERE job = ?1
