-- Whether the times of a world's ranks can be compared. They cannot if MPI_Pcontrol paused some for
-- longer than others, or if a rank has threads, one of which may wait in MPI while another computes.
INSERT INTO selected_evenness
SELECT world, max(threaded) AS threaded,
       coalesce(max(most_paused) - min(least_paused) > 0.05 * sum(wall_time) / sum(ranks), 0)
           AS unevenly_paused
FROM selected_part CROSS JOIN part_node ON part_node.part = selected_part.id
GROUP BY world
