INSERT INTO step (job, step_id, restart_hint, parts, start_time) VALUES (:job, :step_id,
    :restart_hint, :parts, :start_time)
