-- Step :step, if it ran no counted MPI on its several nodes, and the switch of each is known. Its
-- bytes are those of the nodes' devices, unless other jobs may have added to them.
SELECT count(*) AS nodes,
       exact_sum((SELECT CASE WHEN NOT max(shared) THEN sum(sent_bytes) END
                  FROM node_port WHERE node_port.bundle = bundle.id)) AS wire_bytes
FROM step CROSS JOIN bundle ON bundle.step = step.id
LEFT JOIN bundle_switch ON bundle_switch.bundle = bundle.id
WHERE step.id = :step AND ranks = 0 AND nodes_loaded = step.nodes AND step.nodes > 1
GROUP BY step.id
HAVING count(leaf) = count(*)
