-- The evidence of each world as a whole, by id. A tiny transfer has less than 256 bytes. The time of
-- calls that never returned is left out, since it is a hang. A lone call of MPI-IO is one that is
-- not collective, and so waits for no other rank.
WITH call AS (
    SELECT world, class, name, calls, transfers, longest, read_bytes + written_bytes AS io_bytes,
           comm_op.time - ifnull(stuck_time, 0) AS time, comm_op.comm, op
    FROM selected_part
    CROSS JOIN (SELECT id, part FROM comm) AS comm ON comm.part = selected_part.id
    CROSS JOIN comm_op ON comm_op.comm = comm.id
    CROSS JOIN operation ON operation.id = comm_op.op
), by_class AS (
    SELECT world, class, total(transfers) AS transfers, total(calls) AS calls,
           CASE count(time) WHEN count(*) THEN sum(time) END AS time,
           max(longest) AS longest, max(calls) AS most_calls, sum(io_bytes) AS io_bytes,
           total(CASE WHEN name GLOB '*probe' THEN 0 WHEN name GLOB 'MPI_I*' THEN calls
                      WHEN name GLOB '*_init' THEN transfers END) AS requests,
           total(CASE WHEN class = 'io' AND (name GLOB '*read*' OR name GLOB '*write*')
                       AND name NOT GLOB '*_all*' AND name NOT GLOB '*_ordered*' THEN time END)
               AS lone_time,
           total(CASE WHEN class IN ('p2p', 'coll') THEN (
               SELECT total(count) FROM comm_size
               WHERE comm = call.comm AND op = call.op AND bin <= 8) END) AS tiny
    FROM call GROUP BY world, class
), calls AS (
    SELECT world, max(longest) AS longest_call, max(most_calls) AS most_calls,
           total(CASE class WHEN 'p2p' THEN transfers END) AS p2p_count,
           total(CASE class WHEN 'p2p' THEN tiny END) AS p2p_tiny,
           sum(CASE class WHEN 'p2p' THEN time END) AS p2p_time,
           total(CASE class WHEN 'p2p' THEN requests END) AS p2p_requests,
           total(CASE class WHEN 'coll' THEN transfers END) AS coll_count,
           total(CASE class WHEN 'coll' THEN tiny END) AS coll_tiny,
           sum(CASE class WHEN 'coll' THEN time END) AS coll_time,
           total(CASE class WHEN 'coll' THEN requests END) AS coll_requests,
           total(CASE class WHEN 'rma' THEN calls END) AS rma_count,
           total(CASE class WHEN 'wait' THEN time END) AS wait_time,
           total(CASE class WHEN 'io' THEN time END) AS io_time, total(lone_time) AS lone_io_time,
           total(CASE class WHEN 'io' THEN calls END) AS io_calls,
           sum(CASE class WHEN 'io' THEN io_bytes END) AS io_bytes
    FROM by_class GROUP BY world
), traffic AS (
    SELECT world, exact_sum(p2p_bytes) AS p2p_bytes, exact_sum(offnode_bytes) AS offnode_bytes,
           total(coll_bytes) AS coll_bytes, total(rma_bytes) AS rma_bytes,
           total(sync_time - ranks * sync_least) AS sync_wait
    FROM selected_part CROSS JOIN comm ON comm.part = selected_part.id GROUP BY world
), stops AS (
    SELECT world, sum(ranks) AS stopped, max(longest_stuck) AS longest_stuck
    FROM selected_part CROSS JOIN part_stop ON part_stop.part = selected_part.id
    WHERE op <> 0 GROUP BY world
)
SELECT world.id AS world, label, app, size, threaded, unevenly_paused, stopped, longest_stuck,
       (SELECT min(job) FROM part CROSS JOIN step ON step.id = part.step
        WHERE part.world = world.id AND +part.step IN selected_step) AS job,
       busiest_time, serial_rank, serial_rank_time, stretch_start, stretch_time, parallel_time,
       p2p_bytes, offnode_bytes, coll_bytes, rma_bytes, sync_wait,
       p2p_count, p2p_tiny, p2p_time, p2p_requests, coll_count, coll_tiny, coll_time, coll_requests,
       rma_count, wait_time, longest_call, most_calls, io_time, lone_io_time, io_calls, io_bytes,
       (SELECT group_concat(char(10) || name || '=' || replace(value, char(10), ' '), '')
        FROM world_setting WHERE world_setting.world = world.id) AS settings
FROM selected_world AS world
LEFT JOIN selected_evenness AS evenness ON evenness.world = world.id
LEFT JOIN calls ON calls.world = world.id
LEFT JOIN traffic ON traffic.world = world.id
LEFT JOIN stops ON stops.world = world.id
LEFT JOIN world_phases ON world_phases.world = world.id
ORDER BY world.id
