-- Does nothing until the world's last node is loaded.
INSERT INTO step_work (step, judged_ranks, useful, peak, capacity)
SELECT part.step, sum(part_work.ranks), sum(part_work.useful),
       sum(part_work.ranks) * judged_world.most_useful, sum(part_work.ranks) * judged_world.longest
FROM judged_world CROSS JOIN part ON part.world = judged_world.world
CROSS JOIN part_work ON part_work.part = part.id
WHERE judged_world.world = :world
GROUP BY part.step
ON CONFLICT (step) DO UPDATE
SET judged_ranks = judged_ranks + excluded.judged_ranks,
    useful = useful + excluded.useful,
    peak = peak + excluded.peak,
    capacity = capacity + excluded.capacity
