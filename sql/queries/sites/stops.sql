-- The place of each rank that is in a call.
SELECT number AS world, rank, place
FROM selected_step
CROSS JOIN bundle ON bundle.step = selected_step.id
CROSS JOIN bundle_site_stops(bundle.id) AS stop
CROSS JOIN selected_world AS world ON world.id = stop.world
ORDER BY number, rank
