-- For each of the worlds in :worlds, as "7,9,", the uplinks on which its neighbours were heavy, the
-- heaviest first. Rights are as in steps.sql. The uplink must have mattered to the world: it took a
-- tenth of what one of its nodes sent. The others must have sent a third as much as the world did,
-- through it or from one node, and 1 MB a second.
WITH RECURSIVE asked (world, rest) AS (
    SELECT NULL, :worlds
    UNION ALL
    SELECT CAST(rest AS INTEGER), substr(rest, instr(rest, ',') + 1) FROM asked
    WHERE instr(rest, ',')
), heavy AS (
    -- With max(), SQLite takes the plain columns from the row that has the maximum.
    SELECT asked.world, own_step, switch, own_bytes, total(bytes_during) AS bytes,
           max(bytes_during) AS most_bytes,
           CASE WHEN job.uid = :caller_uid OR :caller_sees_all THEN other_step END AS named
    FROM asked CROSS JOIN part ON part.world = asked.world
    CROSS JOIN step AS own ON own.id = part.step
    CROSS JOIN job AS own_job ON own_job.id = own.job
    CROSS JOIN uplink_overlap ON own_step = own.id
    CROSS JOIN step ON step.id = other_step
    CROSS JOIN job ON job.id = step.job
    WHERE (own_job.uid = :caller_uid OR :caller_sees_all)
      AND (job.uid = :caller_uid OR :caller_sees_all OR :caller_sees_sums)
      AND own_bytes >= own_node_bytes / 10
    GROUP BY asked.world, own_step, switch
    HAVING total(bytes_during) >= max(own_bytes / 3, own_node_bytes / 3, 1e6 * own_time)
)
SELECT world, (SELECT label FROM step_label WHERE id = own_step) AS label, switch.name AS switch,
       own_bytes, bytes, CASE WHEN named THEN most_bytes END AS most_bytes,
       (SELECT label FROM step_label WHERE id = named) AS other,
       coalesce(job.user, CAST(job.uid AS TEXT)) AS user, step.app
FROM heavy
CROSS JOIN switch ON switch.id = heavy.switch
LEFT JOIN step ON step.id = named
LEFT JOIN job ON job.id = step.job
ORDER BY world, bytes DESC, length(switch.name), switch.name
