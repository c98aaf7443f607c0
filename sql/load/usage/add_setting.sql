INSERT OR IGNORE INTO world_setting (world, name, value) VALUES (:world, :name, :value)
