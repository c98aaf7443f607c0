-- The load on each switch's uplink, with the parameters of site.sql.
WITH slice (span, first, last) AS (
    VALUES ('day', :first_day, :head_end), ('month', :first_month, :last_month),
           ('day', :tail_start, :last_day)
),
sums AS (
    SELECT switch.name, switch.cluster, max(switch.id) AS latest, count(DISTINCT uid) AS users,
           sum(runs) AS runs, sum(spanning_runs) AS spanning_runs, sum(unknown_runs) AS unknown_runs,
           total(out_bytes) AS out_bytes, total(in_bytes) AS in_bytes,
           total(guessed_bytes) AS guessed_bytes
    FROM slice
    CROSS JOIN usage_switch ON usage_switch.span = slice.span AND period BETWEEN first AND last
    CROSS JOIN switch ON switch.id = usage_switch.switch
    WHERE (:caller_sees_all OR uid = :caller_uid)
      AND (:uids IS NULL OR instr(:uids, ',' || uid || ','))
      AND (:clusters IS NULL OR instr(:clusters, ',' || cluster || ','))
    GROUP BY switch.cluster, switch.name
)
SELECT name AS Switch, nullif(cluster, '') AS Cluster,
       (SELECT above.name FROM switch CROSS JOIN switch AS above ON above.id = switch.parent
        WHERE switch.id = latest) AS Parent,
       users AS Users, runs AS Runs, spanning_runs AS Spanning, unknown_runs AS Unmeasured,
       CASE WHEN unknown_runs < max(spanning_runs, 1) THEN CAST(out_bytes AS INTEGER) END AS OutBytes,
       CASE WHEN unknown_runs < max(spanning_runs, 1) THEN CAST(in_bytes AS INTEGER) END AS InBytes,
       guessed_bytes > 0.01 * (out_bytes + in_bytes) OR unknown_runs > 0 AS estimated
FROM sums
ORDER BY out_bytes DESC, length(name), name, cluster
