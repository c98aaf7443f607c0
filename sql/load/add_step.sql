INSERT INTO step (job, step_id, restart_hint, parts, start_time) VALUES (?1, ?2, ?3, ?4, ?5)
