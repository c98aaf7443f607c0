SELECT bundle.id
FROM job INDEXED BY job_by_id
CROSS JOIN step ON step.job = job.id AND step.step_id = ?4
CROSS JOIN bundle ON bundle.step = step.id AND bundle.node = ?5 AND bundle.start_ns = ?6
WHERE job.cluster = ?1 AND job.job_id = ?2 AND job.uid = ?3
