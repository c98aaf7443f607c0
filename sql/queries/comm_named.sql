SELECT id FROM selected_comm WHERE name = :comm LIMIT 1
