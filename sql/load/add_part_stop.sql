INSERT INTO part_stop (part, bundle, op, ranks, rank_list, longest_stuck)
VALUES (:part, :bundle, :op, :ranks, :rank_list, :longest_stuck)
