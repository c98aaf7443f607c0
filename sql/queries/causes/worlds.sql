-- The evidence of each world as a whole, by id; view "op_share" explains that of its calls. Only
-- tables are joined to the sums, since SQLite may scan a second subquery for each row of the first.
WITH share AS (
    SELECT world, step, part_calls.*
    FROM selected_part LEFT JOIN part_calls ON part_calls.part = selected_part.id
    UNION ALL
    SELECT world, step, op_share.*
    FROM selected_part CROSS JOIN op_share ON op_share.part = selected_part.id
    WHERE NOT EXISTS (SELECT 1 FROM part_calls WHERE part_calls.part = selected_part.id)
), calls AS (
    SELECT world AS id, min(step) AS step, min(step) = max(step) AS has_one_step,
           max(longest_call) AS longest_call, max(most_calls) AS most_calls,
           total(p2p_count) AS p2p_count, total(p2p_tiny) AS p2p_tiny,
           CASE WHEN NOT max(untimed) THEN sum(p2p_time) END AS p2p_time,
           total(p2p_requests) AS p2p_requests,
           total(coll_count) AS coll_count, total(coll_tiny) AS coll_tiny,
           CASE WHEN NOT max(untimed) THEN sum(coll_time) END AS coll_time,
           total(coll_requests) AS coll_requests, total(rma_count) AS rma_count,
           total(wait_time) AS wait_time, total(io_time) AS io_time,
           total(lone_io_time) AS lone_io_time, total(io_calls) AS io_calls,
           sum(io_bytes) AS io_bytes
    FROM share GROUP BY world
), summed AS (
    SELECT calls.*, exact_sum(p2p_bytes) AS p2p_bytes, exact_sum(offnode_bytes) AS offnode_bytes,
           total(coll_bytes) AS coll_bytes, total(rma_bytes) AS rma_bytes,
           total(sync_time - ranks * sync_least) AS sync_wait
    FROM calls CROSS JOIN part ON part.world = calls.id AND +part.step IN selected_step
    LEFT JOIN comm ON comm.part = part.id
    GROUP BY calls.id
)
SELECT summed.*, world.id AS world, world.app, size, step.job,
       -- As in selected_world.
       CASE WHEN has_one_step THEN (SELECT label FROM step_label WHERE id = step.id)
            ELSE (SELECT label FROM job_label WHERE id = step.job) END AS label,
       threaded, coalesce(unevenly_paused, 0) AS unevenly_paused,
       (SELECT sum(ranks) FROM part CROSS JOIN part_stop ON part_stop.part = part.id
        WHERE world = world.id AND +part.step IN selected_step AND op <> 0) AS stopped,
       (SELECT max(longest_stuck) FROM part CROSS JOIN part_stop ON part_stop.part = part.id
        WHERE world = world.id AND +part.step IN selected_step AND op <> 0) AS longest_stuck,
       busiest_time, serial_rank, serial_rank_time, stretch_start, stretch_time, parallel_time,
       interval,
       (SELECT group_concat(char(10) || name || '=' || replace(value, char(10), ' '), '')
        FROM world_setting WHERE world_setting.world = world.id) AS settings
FROM summed CROSS JOIN world ON world.id = summed.id CROSS JOIN step ON step.id = summed.step
LEFT JOIN selected_evenness ON selected_evenness.world = world.id
LEFT JOIN world_phases ON world_phases.world = world.id
ORDER BY summed.id
