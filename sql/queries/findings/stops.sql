-- The ranks that never finalized, by world and by the call that they were in, smallest group first.
SELECT stop.*, nullif(operation.name, '') AS call, label, size,
       sum(stop.ranks) OVER (PARTITION BY stop.world) AS stopped,
       (SELECT ranks FROM world WHERE id = stop.world) AS recorded
FROM (SELECT world, op, sum(ranks) AS ranks, rank_union(rank_list) AS rank_list,
             count(*) AS nodes, min((SELECT node FROM bundle WHERE id = bundle)) AS node
      FROM selected_part CROSS JOIN part_stop ON part_stop.part = selected_part.id
      GROUP BY world, op) AS stop
CROSS JOIN selected_world AS world ON world.id = stop.world
CROSS JOIN operation ON operation.id = stop.op
ORDER BY number, stop.ranks, op
