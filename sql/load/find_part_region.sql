SELECT 1 FROM part_region WHERE part = :part AND name = :name
