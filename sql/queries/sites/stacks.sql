-- A row for each operation and chain of callers; with :ranks, also those who called.
-- "witness" is the bundle that names most of the callers, and so the one that places.sql should open.
-- SQLite takes such a bare column from the row that has the max().
SELECT (SELECT name FROM operation WHERE id = op) AS op,
       (SELECT class FROM operation WHERE id = op) AS class,
       places, total(time) AS time, total(estimated_time) AS estimated_time,
       rank_union(CASE WHEN :ranks THEN ranks END) AS ranks,
       bundle.id AS witness, max(named) AS named
FROM selected_step
CROSS JOIN bundle ON bundle.step = selected_step.id
CROSS JOIN bundle_site_stacks(bundle.id) AS stack
GROUP BY stack.key
