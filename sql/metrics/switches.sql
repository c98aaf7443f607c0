-- What the last network test of the week through each switch found, the worst switches first. A
-- run without a topology has the switch ''.
--
-- "Usual" is the median of up to 50 earlier results. A run's own baseline is of only 5, and so
-- would take a fault for normal, and clear its alert, after three runs.
WITH tested AS (
    SELECT cluster, coalesce(name, '') AS switch, time, run.id AS run, bandwidth, inside_bandwidth,
           slow_latency OR slow_bandwidth AS is_slow
    FROM watched_run AS run LEFT JOIN nettest_switch ON nettest_switch.run = run.id
    WHERE uid IN (0, :service_uid) AND last_seen > strftime('%s', 'now') - 7 * 86400
      AND EXISTS (SELECT 1 FROM nettest_node WHERE run = run.id AND bandwidth > 0)
), latest AS (
    SELECT cluster, switch, max(time) AS time, run FROM tested GROUP BY cluster, switch
), uplink AS (
    -- A run does not clear an uplink that it did not cross, or had no pair to compare with.
    SELECT cluster, switch, max(time) AS crossed, is_slow AS slow_uplink,
           bandwidth * (1 << 20) AS uplink_bandwidth
    FROM tested WHERE bandwidth > 0 AND inside_bandwidth > 0 GROUP BY cluster, switch
), result AS (
    SELECT id, run, series, test, avg FROM nettest_result
    WHERE run IN (SELECT run FROM latest) AND test IN ('ring-latency', 'ring-bandwidth') AND avg > 0
), earlier AS (
    SELECT result.id, earlier.avg, count(*) OVER (PARTITION BY result.id) AS runs,
           row_number() OVER (PARTITION BY result.id ORDER BY earlier.avg) AS place
    FROM result CROSS JOIN nettest_result AS earlier ON earlier.id IN (
        SELECT id FROM nettest_result WHERE series = result.series AND id < result.id AND avg > 0
        ORDER BY id DESC LIMIT 50)
), usual AS (
    SELECT id, avg(avg) AS avg FROM earlier
    WHERE runs >= 3 AND place IN ((runs + 1) / 2, runs / 2 + 1)
    GROUP BY id
), figures AS (
    SELECT run,
           max(CASE test WHEN 'ring-latency' THEN result.avg / 1e6 END) AS latency,
           max(CASE test WHEN 'ring-bandwidth' THEN result.avg * (1 << 20) END) AS bandwidth,
           max(CASE test WHEN 'ring-latency' THEN result.avg / usual.avg END) AS latency_slowdown,
           max(CASE test WHEN 'ring-bandwidth' THEN usual.avg / result.avg END) AS bandwidth_slowdown
    FROM result LEFT JOIN usual USING (id)
    GROUP BY run
)
SELECT * FROM latest LEFT JOIN uplink USING (cluster, switch) LEFT JOIN figures USING (run)
ORDER BY slow_uplink DESC, max(ifnull(latency_slowdown, 0), ifnull(bandwidth_slowdown, 0)) DESC,
         time DESC
LIMIT :most
