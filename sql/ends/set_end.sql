-- What the job's first node has said stays, also if its own word on the end has come meanwhile.
UPDATE job
SET facts = 2, state = :state, end_time = :end_time, exit_code = :exit_code,
    exit_signal = :exit_signal,
    start_time = CASE facts WHEN 0 THEN coalesce(:start_time, start_time) ELSE start_time END,
    submit_time = coalesce(submit_time, :submit_time),
    name = coalesce(name, :name),
    account = coalesce(account, :account),
    partition = coalesce(partition, :partition),
    qos = coalesce(qos, :qos),
    nodes = coalesce(nodes, :nodes),
    node_list = coalesce(node_list, :node_list),
    array_job_id = coalesce(array_job_id, :array_job_id),
    array_task_id = coalesce(array_task_id, :array_task_id),
    het_job_id = coalesce(het_job_id, :het_job_id),
    het_offset = coalesce(het_offset, :het_offset)
WHERE id = :job AND (facts < 2 OR (state IS NULL AND :state IS NOT NULL))
  AND NOT EXISTS (SELECT 1 FROM job AS twin INDEXED BY job_by_id
                  WHERE twin.job_id = job.job_id AND twin.cluster = job.cluster AND twin.id <> job.id
                    AND twin.submit_time = :submit_time)
