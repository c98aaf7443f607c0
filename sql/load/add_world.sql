INSERT INTO world (key, start_time, size) VALUES (:key, :start_time, :size)
