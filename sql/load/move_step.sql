UPDATE step SET job = :job WHERE id = :step
