INSERT INTO job (cluster, job_id, uid, user, origin, restart, start_time, last_seen, facts,
                 recorded, changed)
VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?7, 0, ?8, 0)
