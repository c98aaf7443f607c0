-- :step_start and :step_end are the start and end of a step that has just been added to, or NULL.
UPDATE job
SET changed = (SELECT value FROM change_counter),
    start_time = CASE WHEN facts = 0 THEN min(start_time, coalesce(:step_start, start_time))
                      ELSE start_time END,
    last_seen = coalesce(end_time, max(last_seen, start_time, coalesce(:step_end, 0)))
WHERE id = :job
