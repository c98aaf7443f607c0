-- Of two nodes' worst cases the higher amount wins, and then the lower rank.
INSERT INTO rcache_trouble (step, kind, processes, seconds, rank, cache, amount, reference)
VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8)
ON CONFLICT (step, kind) DO UPDATE
SET processes = processes + ?3,
    seconds = seconds + ?4,
    rank = CASE WHEN (?7, rank) > (amount, ?5) THEN ?5 ELSE rank END,
    cache = CASE WHEN (?7, rank) > (amount, ?5) THEN ?6 ELSE cache END,
    reference = CASE WHEN (?7, rank) > (amount, ?5) THEN ?8 ELSE reference END,
    amount = max(amount, ?7)
