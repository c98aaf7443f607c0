INSERT OR REPLACE INTO part_calls
SELECT part.id, max(untimed), max(longest_call), max(most_calls),
       total(p2p_count), total(p2p_tiny), sum(p2p_time), total(p2p_requests),
       total(coll_count), total(coll_tiny), sum(coll_time), total(coll_requests),
       total(rma_count), total(wait_time), total(io_time), total(lone_io_time), total(io_calls),
       sum(io_bytes)
FROM world CROSS JOIN part ON part.world = world.id CROSS JOIN op_share ON op_share.part = part.id
WHERE world.id = :world AND world.ranks >= world.size
GROUP BY part.id
