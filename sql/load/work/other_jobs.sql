-- The other components of a heterogeneous job that share this world. Their efficiencies also become
-- known when the world's last node is loaded.
SELECT DISTINCT step.job
FROM judged_world CROSS JOIN part USING (world) CROSS JOIN step ON step.id = part.step
WHERE world = :world AND step.job <> (SELECT job FROM step WHERE id = :step)
