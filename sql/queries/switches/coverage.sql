-- How much is known of the selected steps' switches. One row.
SELECT count(DISTINCT node) AS nodes,
       count(DISTINCT CASE WHEN leaf IS NULL THEN node END) AS unplaced_nodes,
       count(DISTINCT leaf) AS leaves,
       (SELECT count(*) FROM selected_step CROSS JOIN step_uplink ON step = selected_step.id)
           AS uplinks
FROM selected_step
CROSS JOIN bundle ON bundle.step = selected_step.id
LEFT JOIN bundle_switch ON bundle_switch.bundle = bundle.id
