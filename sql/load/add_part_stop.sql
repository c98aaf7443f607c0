INSERT INTO part_stop (part, bundle, op, ranks, rank_list) VALUES (?1, ?2, ?3, ?4, ?5)
