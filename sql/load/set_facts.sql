UPDATE job
SET facts = :facts, restart = :restart, user = coalesce(:user, user), submit_time = :submit_time,
    start_time = :start_time,
    end_time = :end_time, name = :name, account = :account, partition = :partition, qos = :qos,
        state = :state,
    exit_code = :exit_code, exit_signal = :exit_signal, nodes = :nodes, node_list = :node_list,
        array_job_id = :array_job_id,
    array_task_id = :array_task_id, het_job_id = :het_job_id, het_offset = :het_offset
WHERE id = :job AND (facts < :facts OR (:facts = 2 AND state IS NULL AND :state IS NOT NULL))
