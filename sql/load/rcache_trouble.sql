-- Of two nodes' worst cases the higher amount wins, and then the lower rank.
INSERT INTO rcache_trouble (step, kind, processes, seconds, rank, cache, amount, reference)
VALUES (:step, :kind, :processes, :seconds, :rank, :cache, :amount, :reference)
ON CONFLICT (step, kind) DO UPDATE
SET processes = processes + :processes,
    seconds = seconds + :seconds,
    rank = CASE WHEN (:amount, rank) > (amount, :rank) THEN :rank ELSE rank END,
    cache = CASE WHEN (:amount, rank) > (amount, :rank) THEN :cache ELSE cache END,
    reference = CASE WHEN (:amount, rank) > (amount, :rank) THEN :reference ELSE reference END,
    amount = max(amount, :amount)
