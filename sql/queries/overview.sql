-- What cannot be added up from the jobs' rows, since worlds and nodes can be shared among jobs.
WITH chosen AS (SELECT DISTINCT world AS id FROM part WHERE step IN selected_step)
SELECT (SELECT count(*) FROM chosen) AS worlds,
       (SELECT total(max(size - ranks, 0)) FROM world WHERE id IN chosen) AS missing_ranks,
       (SELECT total(ranks) FROM world WHERE id IN chosen) AS world_ranks,
       (SELECT nullif(count(DISTINCT nullif(node, '')), 0)
        FROM bundle WHERE step IN selected_step) AS nodes,
       (SELECT CASE count(*) WHEN 1 THEN max((SELECT label FROM step_label WHERE id = selected_step.id)) END
        FROM selected_step
        WHERE NOT EXISTS (SELECT 1 FROM candidate WHERE step_id IS NULL)) AS step,
       (SELECT count(*) FROM step
        WHERE id IN selected_step AND (exit_code > 0 OR exit_signal > 0)) AS failed_steps
