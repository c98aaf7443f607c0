INSERT OR IGNORE INTO operation (id, name, class, synchronising)
VALUES (:id, :name, :class, :synchronising)
