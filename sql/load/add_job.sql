INSERT INTO job (cluster, job_id, uid, user, origin, restart, start_time, last_seen, facts,
                 recorded, changed)
VALUES (:cluster, :job_id, :uid, :user, :origin, :restart, :start_time, :start_time, 0, :recorded,
        0)
