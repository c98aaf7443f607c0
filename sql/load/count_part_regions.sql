SELECT count(*) FROM part_region WHERE part = :part
