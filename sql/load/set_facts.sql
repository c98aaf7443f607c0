UPDATE job
SET facts = ?2, restart = ?3, user = coalesce(?4, user), submit_time = ?5, start_time = ?6,
    end_time = ?7, name = ?8, account = ?9, partition = ?10, qos = ?11, state = ?12,
    exit_code = ?13, exit_signal = ?14, nodes = ?15, node_list = ?16, array_job_id = ?17,
    array_task_id = ?18, het_job_id = ?19, het_offset = ?20
WHERE id = ?1 AND facts < ?2
