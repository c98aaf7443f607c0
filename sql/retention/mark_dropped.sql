UPDATE step SET detail_dropped = 1 WHERE id = :step
