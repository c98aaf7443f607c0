SELECT count(*) FROM operation WHERE id < :known
