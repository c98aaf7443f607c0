-- Changes when other jobs or steps are selected, when a node reports on a selected step or on its
-- world, and when detail is dropped. What happens to the rest of the database leaves it alone.
INSERT INTO selected_stamp
SELECT printf('%s %d %d %d %d %d', (SELECT count(*) || ' ' || total(id) FROM selected_job),
              count(*), total(step.id), total(nodes_loaded), total(detail_dropped),
              total((SELECT total(world.ranks)
                     FROM part CROSS JOIN world ON world.id = part.world WHERE part.step = step.id)))
FROM selected_step CROSS JOIN step ON step.id = selected_step.id
