SELECT 1 FROM selected_comm WHERE world = :world AND key = :key AND name = :name
