-- The sizes of all point-to-point messages.
SELECT bin, total(count) AS count
FROM selected_part
CROSS JOIN comm ON comm.part = selected_part.id
CROSS JOIN comm_size ON comm_size.comm = comm.id
WHERE +op IN (SELECT id FROM operation WHERE class = 'p2p')
GROUP BY bin ORDER BY bin
