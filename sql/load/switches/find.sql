SELECT id FROM switch WHERE cluster = :cluster AND parent = :parent AND name = :name
