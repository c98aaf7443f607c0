-- The recorded members of each communicator on which a call of hangs/calls waits for no one rank.
WITH stop AS (
    SELECT world, bundle, longest_stuck
    FROM selected_part CROSS JOIN part_stop ON part_stop.part = selected_part.id WHERE op <> 0
), hung AS (
    SELECT DISTINCT world, bundle FROM stop
    WHERE :least_stuck IS NULL
       OR world IN (SELECT world FROM stop WHERE longest_stuck >= :least_stuck)
), wanted AS (
    SELECT DISTINCT record.world, wait_comm, wait_op
    FROM hung CROSS JOIN bundle_waits(hung.bundle) AS record ON record.world = hung.world
    WHERE peer IS NULL
)
SELECT record.*
FROM selected_part
CROSS JOIN part_node ON part_node.part = selected_part.id
CROSS JOIN bundle_members(part_node.bundle) AS record ON record.world = selected_part.world
WHERE +selected_part.world IN (SELECT world FROM hung)
  -- As text, because SQLite scans the whole list for a row value that is not in it.
  AND record.world || ' ' || record.comm IN (SELECT world || ' ' || wait_comm FROM wanted)
  AND (op = 0 OR record.world || ' ' || record.comm || ' ' || op
                 IN (SELECT world || ' ' || wait_comm || ' ' || wait_op FROM wanted))
ORDER BY record.world, comm, rank, op
