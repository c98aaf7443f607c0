-- As in sacct, a plain id also names all of an array's tasks and of a heterogeneous job's parts.
INSERT INTO candidate
SELECT job.id, want.step
FROM wanted_job AS want CROSS JOIN job ON job.job_id = want.id
WHERE want.task IS NULL AND want.het IS NULL AND want.local = (job.origin <> 'slurm')
UNION ALL
SELECT job.id, want.step
FROM wanted_job AS want CROSS JOIN job ON job.array_job_id = want.id
WHERE NOT want.local AND want.het IS NULL AND coalesce(want.task = job.array_task_id, 1)
UNION ALL
SELECT job.id, want.step
FROM wanted_job AS want CROSS JOIN job ON job.het_job_id = want.id
WHERE NOT want.local AND want.task IS NULL AND coalesce(want.het = job.het_offset, :whole_hetjob, 1);

INSERT INTO candidate
SELECT other.id, named.step_id
FROM candidate AS named CROSS JOIN job ON job.id = named.job
CROSS JOIN job AS other ON other.het_job_id = job.het_job_id AND other.cluster = job.cluster
WHERE :whole_hetjob AND other.id <> job.id;

INSERT INTO candidate
WITH latest AS (SELECT * FROM job WHERE :last AND uid = :caller_uid ORDER BY id DESC LIMIT 1)
SELECT id, NULL FROM latest
UNION
SELECT job.id, NULL
FROM latest CROSS JOIN job ON job.het_job_id = latest.het_job_id AND job.cluster = latest.cluster;
