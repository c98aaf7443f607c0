INSERT INTO world_work (world, ranks, useful, most_useful, longest, counted, threaded,
                        least_paused, most_paused)
VALUES (:world, :ranks, :useful, :most_useful, :longest, :counted, :threaded, :least_paused,
        :most_paused)
ON CONFLICT (world) DO UPDATE
SET ranks = ranks + :ranks,
    useful = useful + :useful,
    most_useful = max(most_useful, :most_useful),
    longest = max(longest, :longest),
    counted = counted + :counted,
    threaded = max(threaded, :threaded),
    least_paused = min(least_paused, :least_paused),
    most_paused = max(most_paused, :most_paused)
