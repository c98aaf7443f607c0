INSERT INTO usage_library
SELECT name, substr(?1, 1, length), ?2, ?3, ?4, ?5, ?6, ?7
FROM span WHERE true
ON CONFLICT (span, period, uid, cluster, library) DO UPDATE SET
    runs = runs + excluded.runs,
    ranks = ranks + excluded.ranks,
    wall_us = coalesce(wall_us + excluded.wall_us, wall_us, excluded.wall_us)
