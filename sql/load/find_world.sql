-- A key can come again when a job id wraps, so the world must be near in time and have room.
SELECT id
FROM world
WHERE key = ?1 AND abs(start_time - ?2) <= ?3 AND ranks + ?4 <= size
ORDER BY abs(start_time - ?2)
LIMIT 1
