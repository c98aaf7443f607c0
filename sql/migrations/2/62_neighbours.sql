-- Each pair of steps that used one uplink at the same time. Select from it by own_step. The other's
-- bytes in that time are taken to have come at an even pace.
CREATE VIEW uplink_overlap AS
SELECT own.step AS own_step, own.switch, own.bytes AS own_bytes, own.node_bytes AS own_node_bytes,
       own.end_time - own.start_time AS own_time, other.step AS other_step,
       min(other.end_time, own.end_time) - max(other.start_time, own.start_time) AS overlap,
       other.bytes * ((min(other.end_time, own.end_time) - max(other.start_time, own.start_time))
                      / (other.end_time - other.start_time)) AS bytes_during,
       other.start_time < own.start_time OR other.end_time > own.end_time
           OR other.guessed_bytes > 0.01 * other.bytes AS is_estimate
FROM step_uplink AS own
CROSS JOIN length_class
CROSS JOIN step_uplink AS other
    ON other.switch = own.switch AND other.length_class = seconds
   AND other.start_time >= own.start_time - seconds AND other.start_time < own.end_time
WHERE other.end_time > own.start_time AND other.step <> own.step AND other.bytes IS NOT 0;
