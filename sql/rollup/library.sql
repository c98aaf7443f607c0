INSERT INTO usage_library
SELECT name, substr(:day, 1, length), :uid, :cluster, :library, :runs, :ranks, :wall_us
FROM span WHERE true
ON CONFLICT (span, period, uid, cluster, library) DO UPDATE SET
    runs = runs + excluded.runs,
    ranks = ranks + excluded.ranks,
    wall_us = coalesce(wall_us + excluded.wall_us, wall_us, excluded.wall_us)
