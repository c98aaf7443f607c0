SELECT bundle.id
FROM job INDEXED BY job_by_id
CROSS JOIN step ON step.job = job.id AND step.step_id = :step_id
CROSS JOIN bundle ON bundle.step = step.id AND bundle.node = :node AND bundle.start_ns = :start_ns
WHERE job.cluster = :cluster AND job.job_id = :job_id AND job.uid = :uid
