-- A row for each name, over all selected worlds. The efficiencies are those of the POP model, over
-- the ranks that entered the region: "capacity" and "peak" are their number times the longest time
-- of one, and times the longest outside MPI.
WITH recorded AS (
    SELECT world, sum(ranks) AS ranks
    FROM selected_part CROSS JOIN part_node ON part_node.part = selected_part.id GROUP BY world
), of_world AS (
    SELECT world, name, exact_sum(ranks) AS ranks, exact_sum(calls) AS calls,
           exact_sum(time) AS time, exact_sum(mpi_time) AS mpi_time, max(estimated) AS estimated,
           exact_sum(p2p_msgs) AS p2p_msgs, exact_sum(p2p_bytes) AS p2p_bytes,
           exact_sum(coll_bytes) AS coll_bytes, max(longest) AS longest,
           max(most_useful) AS most_useful, max(threaded) AS threaded,
           max(CASE place WHEN 1 THEN most_useful_rank END) AS most_useful_rank,
           exact_sum(unended) AS unended, exact_sum(unbegun) AS unbegun
    FROM (SELECT world, part_region.*,
                 row_number() OVER (PARTITION BY world, name ORDER BY most_useful DESC) AS place
          FROM selected_part CROSS JOIN part_region ON part_region.part = selected_part.id)
    GROUP BY world, name
), judged AS (
    SELECT of_world.*, number, label,
           CASE WHEN recorded.ranks >= world.size AND NOT of_world.threaded
                     AND NOT evenness.threaded AND NOT unevenly_paused
                THEN time - mpi_time END AS useful,
           of_world.ranks * most_useful AS peak, of_world.ranks * longest AS capacity
    FROM selected_world AS world
    JOIN recorded ON recorded.world = world.id
    JOIN selected_evenness AS evenness ON evenness.world = world.id
    JOIN of_world ON of_world.world = world.id
)
SELECT CASE count(*) WHEN 1 THEN label END AS JobID, CASE count(*) WHEN 1 THEN number END AS World,
       name AS Region, exact_sum(ranks) AS Ranks, exact_sum(calls) AS Calls,
       exact_sum(time) AS Time, exact_sum(mpi_time) AS MPITime,
       round(100.0 * exact_sum(mpi_time) / exact_sum(time), 4) AS MPIPct,
       exact_sum(p2p_msgs) AS P2PMsgs, exact_sum(p2p_bytes) AS P2PBytes,
       exact_sum(coll_bytes) AS CollBytes,
       round(100.0 * exact_sum(useful) / exact_sum(capacity), 4) AS ParallelEff,
       round(100.0 * exact_sum(useful) / exact_sum(peak), 4) AS LoadBalance,
       CASE WHEN exact_sum(useful) IS NOT NULL
            THEN round(100.0 * exact_sum(peak) / exact_sum(capacity), 4) END AS CommEff,
       CASE WHEN count(*) = 1 AND useful > 0 THEN most_useful_rank END AS BusiestRank,
       exact_sum(unended) AS Unended, exact_sum(unbegun) AS Unbegun, max(estimated) AS estimated
FROM judged
GROUP BY name
ORDER BY exact_sum(time) DESC, name
