-- A step whose end nobody saw is taken to have lasted as long as its ranks.
INSERT INTO step_uplink (step, switch, start_time, end_time, length_class, bytes, guessed_bytes,
                         node_bytes)
SELECT :step, :switch, start_time, end_time,
       (SELECT min(seconds) FROM length_class WHERE seconds >= end_time - start_time),
       :bytes, :guessed_bytes, :node_bytes
FROM (SELECT start_time, coalesce(end_time, start_time + wall_time / ranks, start_time) AS end_time
      FROM step WHERE id = :step)
WHERE true
ON CONFLICT (step, switch) DO UPDATE
SET start_time = excluded.start_time, end_time = excluded.end_time,
    length_class = excluded.length_class, bytes = bytes + :bytes,
    guessed_bytes = guessed_bytes + :guessed_bytes, node_bytes = node_bytes + :node_bytes
