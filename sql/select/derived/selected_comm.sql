-- One row for each communicator, whose rows in table "comm" are several if it spans steps.
-- The name is that of the row with the lowest name_rank: min() compares that number, padded and put
-- in front of the name, and substr() takes it off again.
INSERT INTO selected_comm
SELECT id, world, key, kind,
       coalesce(name, CASE kind WHEN 'none' THEN '(no communicator)'
                                WHEN 'overflow' THEN '(overflow)' ELSE '(unnamed)' END),
       size, members, instances
FROM (SELECT comm.id, world, key, kind, name, size, members, instances
      FROM selected_part CROSS JOIN comm ON comm.part = selected_part.id
      WHERE NOT spans_steps
      UNION ALL
      SELECT min(comm.id), world, key, min(kind), substr(min(printf('%09d', name_rank) || name), 10),
             max(size), max(members), max(instances)
      FROM selected_part CROSS JOIN comm ON comm.part = selected_part.id
      WHERE spans_steps
      GROUP BY world, key)
