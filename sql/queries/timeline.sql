-- The nodes' timelines, merged at the shortest interval that all of them allow and that gives at
-- most :points rows. An interval in which no rank lived has no row. With :by_step, each step is
-- merged on its own.
WITH RECURSIVE
doubling(shift) AS (SELECT 0 UNION ALL SELECT shift + 1 FROM doubling WHERE shift < 40),
point AS (
    SELECT CASE WHEN :by_step THEN step.id END AS step,
           shift, slot << shift AS tick, max(interval) / (1 << shift) AS tick_seconds,
           exact_sum(t.p2p_bytes) AS p2p_bytes, exact_sum(t.coll_bytes) AS coll_bytes,
           exact_sum(t.rma_bytes) AS rma_bytes, exact_sum(t.mpi_time) AS mpi_time,
           exact_sum(t.rank_time) AS rank_time,
           max(step.estimated_time > 0.01 * step.mpi_time) AS estimated
    FROM selected_step
    CROSS JOIN step ON step.id = selected_step.id
    CROSS JOIN bundle ON bundle.step = step.id
    CROSS JOIN bundle_timeline(bundle.id) AS t
    GROUP BY 1, shift, slot
),
spanned AS (
    SELECT *, max(shift) OVER whole AS finest, min(tick) OVER whole AS first_tick,
           max(tick) OVER whole AS last_tick
    FROM point
    WINDOW whole AS (PARTITION BY step)
),
merged AS (
    SELECT *, (SELECT min(doubling.shift) FROM doubling
               WHERE doubling.shift >= finest
                 AND (last_tick >> doubling.shift) - (first_tick >> doubling.shift) < :points) AS common
    FROM spanned
    LIMIT -1 -- so that SQLite works out "common" once for a row, and not for each of its uses
)
SELECT (tick >> common) - (first_tick >> common) AS position,
       ((tick >> common) - (first_tick >> common) << common) * tick_seconds AS Time,
       (tick >> common << common) * tick_seconds AS Start,
       (1 << common) * tick_seconds AS Interval,
       exact_sum(p2p_bytes) AS P2PBytes,
       exact_sum(coll_bytes) AS CollBytes,
       exact_sum(rma_bytes) AS RMABytes,
       exact_sum(mpi_time) AS MPITime,
       exact_sum(rank_time) AS RankTime,
       100.0 * exact_sum(mpi_time) / exact_sum(rank_time) AS MPIPct,
       max(estimated) AS estimated,
       (SELECT label FROM step_label WHERE id = merged.step) AS JobID
FROM merged
GROUP BY step, position
ORDER BY (SELECT start_time FROM step WHERE id = merged.step), step, position
