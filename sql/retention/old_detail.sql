SELECT step FROM detail_held WHERE ended < :horizon LIMIT 1
