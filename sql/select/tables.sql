CREATE TEMP TABLE IF NOT EXISTS wanted_job (id, task, het, step, local);
CREATE TEMP TABLE IF NOT EXISTS wanted (list, value, UNIQUE (list, value));
-- A NULL step_id stands for all of the job's steps.
CREATE TEMP TABLE IF NOT EXISTS candidate (job INTEGER, step_id INTEGER);
CREATE TEMP TABLE IF NOT EXISTS selected_job (id INTEGER PRIMARY KEY);
CREATE TEMP TABLE IF NOT EXISTS selected_step (id INTEGER PRIMARY KEY);
-- What need not be made again: the selection's key, and the names of the tables derived from it.
CREATE TEMP TABLE IF NOT EXISTS made (what TEXT);

-- Each of these is filled by its file in derived/, for the queries that read it. They are tables and
-- not views, since SQLite may join to a view by scanning all of it for each row.
CREATE TEMP TABLE IF NOT EXISTS selected_world (
    id INTEGER PRIMARY KEY, size INTEGER, app, library, number INTEGER, label, rank_wall_time);
CREATE TEMP TABLE IF NOT EXISTS selected_stamp (stamp TEXT);
CREATE TEMP TABLE IF NOT EXISTS selected_evenness (
    world INTEGER PRIMARY KEY, threaded, unevenly_paused);
CREATE TEMP TABLE IF NOT EXISTS selected_comm (
    id INTEGER PRIMARY KEY, world INTEGER, key INTEGER, kind, name TEXT, size INTEGER, members,
    instances, UNIQUE (world, key));
