-- Each MPI library's use, counted or not, with the parameters of site.sql.
WITH slice (span, first, last) AS (
    VALUES ('day', :first_day, :head_end), ('month', :first_month, :last_month),
           ('day', :tail_start, :last_day)
),
used AS (
    SELECT uid, cluster, library, runs, ranks, wall_us, 0 AS uncounted
    FROM slice
    CROSS JOIN usage_library ON usage_library.span = slice.span AND period BETWEEN first AND last
    UNION ALL
    SELECT uid, cluster, library, runs, ranks, NULL, ranks
    FROM slice
    CROSS JOIN usage_uncounted ON usage_uncounted.span = slice.span AND period BETWEEN first AND last
),
sums AS (
    SELECT library, count(DISTINCT uid) AS users, sum(runs) AS runs, sum(ranks) AS ranks,
           sum(wall_us / 3.6e9) AS hours, sum(uncounted) AS uncounted
    FROM used
    WHERE (:caller_sees_all OR uid = :caller_uid)
      AND (:uids IS NULL OR instr(:uids, ',' || uid || ','))
      AND (:clusters IS NULL OR instr(:clusters, ',' || cluster || ','))
    GROUP BY library
)
SELECT nullif(library, '') AS Library, users AS Users, runs AS Runs, ranks AS Ranks,
       round(hours, 9) AS RankHours,
       round(100 * hours / sum(hours) OVER (), 4) AS RankHoursPct,
       nullif(uncounted, 0) AS Uncounted
FROM sums
ORDER BY hours DESC, uncounted DESC, library
