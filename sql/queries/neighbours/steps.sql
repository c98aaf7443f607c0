-- The steps that shared an uplink with each selected one. They lie outside the selection, so the
-- caller's rights are applied again here. Those that the caller may not see are one row for each
-- uplink, if the site allows that.
WITH beside AS (
    SELECT own_step, switch,
           CASE WHEN job.uid = :caller_uid OR :caller_sees_all THEN other_step END AS named,
           max(overlap) AS overlap, sum(bytes_during) AS bytes, max(is_estimate) AS is_estimate
    FROM selected_step CROSS JOIN uplink_overlap ON own_step = selected_step.id
    CROSS JOIN step ON step.id = other_step
    CROSS JOIN job ON job.id = step.job
    WHERE job.uid = :caller_uid OR :caller_sees_all OR :caller_sees_sums
    GROUP BY 1, 2, 3
)
SELECT (SELECT label FROM step_label WHERE id = own_step) AS JobID,
       coalesce((SELECT label FROM step_label WHERE id = named), 'others') AS OtherJobID,
       coalesce(job.user, CAST(job.uid AS TEXT)) AS User, job.account AS Account, step.app AS App,
       step.nodes AS NNodes, switch.name AS Switch,
       CASE WHEN named THEN overlap END AS Overlap, CAST(round(bytes) AS INTEGER) AS BytesDuring,
       is_estimate OR named IS NULL AS estimated
FROM beside
CROSS JOIN switch ON switch.id = beside.switch
LEFT JOIN step ON step.id = named
LEFT JOIN job ON job.id = step.job
WHERE named OR bytes > 0
ORDER BY own_step, BytesDuring DESC, named, length(switch.name), switch.name
