-- The other components of a heterogeneous job that share this world; no rows until it is whole.
SELECT DISTINCT step.job
FROM world CROSS JOIN part ON part.world = world.id CROSS JOIN step ON step.id = part.step
WHERE world.id = :world AND world.ranks >= world.size
  AND step.job <> (SELECT job FROM step WHERE id = :step)
