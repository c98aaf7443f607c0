-- A key can come again when a job id wraps, so the world must be near in time and have room.
-- A user can forge a key, so it must also be that user's.
SELECT id
FROM world
WHERE key = :key AND abs(start_time - :start_time) <= :skew AND ranks + :ranks <= size
  AND size = :size
  AND (:uid, :cluster) = (SELECT uid, cluster
                          FROM part CROSS JOIN step ON step.id = part.step
                          CROSS JOIN job ON job.id = step.job
                          WHERE part.world = world.id LIMIT 1)
ORDER BY abs(start_time - :start_time)
LIMIT 1
