-- A row for each operation and chain of callers; with :ranks, also those who called.
-- "witness" is the bundle that names most of the callers, and so the one that places.sql should open.
SELECT (SELECT name FROM operation WHERE id = op) AS op,
       (SELECT class FROM operation WHERE id = op) AS class,
       places, time, estimated_time, ranks, witness, named
FROM bundle_site_stacks(
    NULL,
    (SELECT group_concat(bundle.id) FROM selected_step CROSS JOIN bundle ON bundle.step = selected_step.id),
    :ranks)
