SELECT id FROM part WHERE step = :step AND world = :world
