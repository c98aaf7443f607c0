-- Each node knows only some of the job's steps, and marks the others '?'. A known mark replaces that.
INSERT INTO roster_step (job, step_id, mark) VALUES (:job, :step_id, :mark)
ON CONFLICT (job, step_id) DO UPDATE SET mark = :mark WHERE mark = '?' AND :mark <> '?'
