SELECT step FROM detail_held WHERE ended < ?1 LIMIT 1
