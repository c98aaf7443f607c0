-- The world to which a node's ranks belong. Keys repeat when job ids wrap, so it must have started at
-- about the same time and still lack that many ranks. Keys can be forged, so it must be that user's.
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
