CREATE TEMP TABLE IF NOT EXISTS wanted_job (id, task, het, step, local);
CREATE TEMP TABLE IF NOT EXISTS wanted (list, value, UNIQUE (list, value));
-- A NULL step_id stands for all of the job's steps.
CREATE TEMP TABLE IF NOT EXISTS candidate (job INTEGER, step_id INTEGER);
CREATE TEMP TABLE IF NOT EXISTS selected_job (id INTEGER PRIMARY KEY);
CREATE TEMP TABLE IF NOT EXISTS selected_step (id INTEGER PRIMARY KEY);
