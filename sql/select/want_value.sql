INSERT OR IGNORE INTO wanted VALUES (:list, :value)
