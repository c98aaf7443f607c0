-- Each set of CPUs that ranks were bound to, with how many ranks of one node and world had it.
SELECT DISTINCT record.cpus, count(*) AS ranks
FROM selected_part CROSS JOIN part_usage ON part_usage.part = selected_part.id
CROSS JOIN bundle_ranks(part_usage.bundle) AS record ON record.world = selected_part.world
WHERE record.cpus IS NOT NULL
GROUP BY part_usage.part, part_usage.bundle, record.cpus
