DELETE FROM detail_held WHERE step = ?1
