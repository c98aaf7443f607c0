-- The other parts of a heterogeneous job, whose efficiencies a world's last node settles too.
SELECT DISTINCT step.job
FROM judged_world CROSS JOIN part USING (world) CROSS JOIN step ON step.id = part.step
WHERE world = :world AND step.job <> (SELECT job FROM step WHERE id = :step)
