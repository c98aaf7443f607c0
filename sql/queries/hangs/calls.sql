-- What each call that never returned waits for. :least_stuck keeps the worlds in which one has
-- lasted so long.
WITH stop AS (
    SELECT world, bundle, longest_stuck
    FROM selected_part CROSS JOIN part_stop ON part_stop.part = selected_part.id WHERE op <> 0
), hung AS (
    SELECT DISTINCT world, bundle FROM stop
    WHERE :least_stuck IS NULL
       OR world IN (SELECT world FROM stop WHERE longest_stuck >= :least_stuck)
), named AS (
    SELECT world, key, name FROM selected_comm
    WHERE kind IN ('intra', 'inter') AND world IN (SELECT world FROM hung)
)
SELECT record.*, number, label, size, operation.name AS op_name, named.name AS comm_name,
       wait_named.name AS wait_comm_name,
       (SELECT synchronising FROM operation WHERE id = wait_op) AS synchronising
FROM hung
CROSS JOIN bundle_waits(hung.bundle) AS record ON record.world = hung.world
CROSS JOIN selected_world AS world ON world.id = record.world
CROSS JOIN operation ON operation.id = record.op
LEFT JOIN named ON named.world = record.world AND named.key = record.comm
LEFT JOIN named AS wait_named ON wait_named.world = record.world AND wait_named.key = wait_comm
ORDER BY number, rank, thread, place
