-- What world :world sent, and the step that has most of its nodes. wire_bytes is NULL where a rank
-- was not sampled, or another world or job may have added to it. No collective sends more than its
-- logical bytes.
SELECT (SELECT step FROM part CROSS JOIN part_node ON part_node.part = part.id
        CROSS JOIN step ON step.id = part.step
        WHERE world = :world GROUP BY step ORDER BY count(*) DESC, step_id < 0, step) AS step,
       (SELECT exact_sum(CASE WHEN step_usage.ranks = step.ranks AND NOT wire_shared AND NOT EXISTS (
                                  SELECT 1 FROM part AS other
                                  WHERE other.step = part.step AND other.id <> part.id)
                              THEN wire_bytes END)
        FROM part CROSS JOIN step ON step.id = part.step
        LEFT JOIN step_usage ON step_usage.step = part.step
        WHERE world = :world) AS wire_bytes,
       exact_sum(offnode_bytes) AS offnode_bytes, exact_sum(coll_bytes) AS coll_bytes,
       total(o2a_bytes) + total(a2o_bytes) + total(a2a_bytes) AS logical_bytes
FROM part CROSS JOIN comm ON comm.part = part.id
WHERE world = :world
