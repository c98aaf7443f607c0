-- SQLite believes a damaged index, and then finds nothing. This looks for rows that an index has
-- lost, cheaply enough for every empty answer: among the newest, and among the jobs named by id.
WITH new_job AS (SELECT * FROM main.job ORDER BY id DESC LIMIT 64)
SELECT 1 FROM new_job AS new
WHERE NOT EXISTS (SELECT 1 FROM main.job INDEXED BY job_by_id
                  WHERE job_id = new.job_id AND cluster = new.cluster AND id = new.id)
   OR NOT EXISTS (SELECT 1 FROM main.job INDEXED BY job_by_time
                  WHERE last_seen = new.last_seen AND id = new.id)
   OR NOT EXISTS (SELECT 1 FROM main.job INDEXED BY job_by_user
                  WHERE uid = new.uid AND last_seen = new.last_seen AND id = new.id)
   OR NOT EXISTS (SELECT 1 FROM main.job INDEXED BY job_by_arrival
                  WHERE uid = new.uid AND id = new.id)
UNION ALL
SELECT 1 FROM (SELECT id, job, step_id FROM main.step ORDER BY id DESC LIMIT 64) AS new
WHERE NOT EXISTS (SELECT 1 FROM main.step INDEXED BY step_by_job
                  WHERE job = new.job AND step_id = new.step_id AND id = new.id)
UNION ALL
SELECT 1 FROM (SELECT id, part, key FROM main.comm ORDER BY id DESC LIMIT 64) AS new
WHERE NOT EXISTS (SELECT 1 FROM main.comm WHERE part = new.part AND key = new.key)
UNION ALL
SELECT 1 FROM selected_step CROSS JOIN main.step ON step.id = selected_step.id
WHERE ranks > 0 AND NOT EXISTS (SELECT 1 FROM main.part WHERE part.step = step.id)
UNION ALL
-- The one row on the left is there only if ids were given and none was found.
SELECT 1 FROM (SELECT 1 FROM wanted_job WHERE NOT EXISTS (SELECT 1 FROM candidate) LIMIT 1)
CROSS JOIN main.job AS old NOT INDEXED
WHERE (old.job_id IN (SELECT id FROM wanted_job) AND NOT EXISTS (
          SELECT 1 FROM main.job INDEXED BY job_by_id WHERE job_id = old.job_id))
   OR (old.array_job_id IN (SELECT id FROM wanted_job) AND NOT EXISTS (
          SELECT 1 FROM main.job INDEXED BY job_by_array WHERE array_job_id = old.array_job_id))
