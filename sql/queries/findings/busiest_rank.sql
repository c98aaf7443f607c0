-- Only the clients of format 1 ask for this, and they must keep working with a newer server.
-- For each world, the rank that sent and received most point-to-point bytes, and its runner-up.
WITH placed AS (
    SELECT world, part_node.*,
           row_number() OVER (PARTITION BY world ORDER BY busiest_bytes DESC) AS place
    FROM selected_part CROSS JOIN part_node ON part_node.part = selected_part.id
), whole AS (
    SELECT world, sum(ranks) AS ranks, exact_sum(wall_time) / sum(ranks) AS wall_time,
           exact_sum(p2p_sent_bytes) AS sent_bytes, max(busiest_bytes) AS bytes,
           max(CASE place WHEN 1 THEN second_busiest_bytes ELSE busiest_bytes END) AS next_bytes,
           max(CASE place WHEN 1 THEN busiest_rank END) AS rank
    FROM placed GROUP BY world
)
SELECT whole.*, label FROM whole CROSS JOIN selected_world AS world ON world.id = whole.world
