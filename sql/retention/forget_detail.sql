DELETE FROM detail_held WHERE step = :step
