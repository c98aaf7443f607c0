-- What users call a job, a step and an MPI world: 4711, 4700_3, 4711+1, L7; 4711.0, 4711.batch.

CREATE VIEW job_label AS
SELECT id,
       CASE WHEN origin <> 'slurm' THEN 'L' || job_id
            WHEN array_task_id IS NOT NULL THEN array_job_id || '_' || array_task_id
            WHEN het_offset IS NOT NULL THEN het_job_id || '+' || het_offset
            ELSE CAST(job_id AS TEXT) END AS label
FROM job;

CREATE VIEW step_label AS
SELECT step.id,
       job_label.label || '.' || CASE step_id WHEN -4 THEN 'extern' WHEN -5 THEN 'batch'
                                              WHEN -6 THEN 'interactive' ELSE step_id END AS label
FROM step CROSS JOIN job_label ON job_label.id = step.job;
