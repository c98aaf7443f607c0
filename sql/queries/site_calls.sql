-- Each MPI function's use, with the parameters of site.sql.
WITH slice (span, first, last) AS (
    VALUES ('day', :first_day, :head_end), ('month', :first_month, :last_month),
           ('day', :tail_start, :last_day)
),
sums AS (
    SELECT op, count(DISTINCT uid) AS users, present_sum(calls) AS calls,
           giga_sum(sent_gb, sent_rest) AS sent,
           sum(time_us / 1e6) AS time, max(estimated) AS estimated
    FROM slice
    CROSS JOIN usage_call ON usage_call.span = slice.span AND period BETWEEN first AND last
    WHERE (:caller_sees_all OR uid = :caller_uid)
      AND (:uids IS NULL OR instr(:uids, ',' || uid || ','))
      AND (:clusters IS NULL OR instr(:clusters, ',' || cluster || ','))
    GROUP BY op
)
SELECT name AS Call, class AS Class, users AS Users, calls AS Calls,
       sent AS SentBytes,
       round(time, 6) AS Time,
       round(100 * time / sum(time) OVER (), 4) AS TimePct,
       estimated
FROM sums CROSS JOIN operation ON operation.id = op
ORDER BY time DESC, name
