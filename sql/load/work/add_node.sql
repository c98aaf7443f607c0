INSERT INTO part_work (part, bundle, ranks, useful, most_useful, most_useful_rank,
                       second_most_useful, least_useful, least_useful_rank, second_least_useful,
                       longest)
VALUES (:part, :bundle, :ranks, :useful, :most_useful, :most_useful_rank, :second_most_useful,
        :least_useful, :least_useful_rank, :second_least_useful, :longest)
