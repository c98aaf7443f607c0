INSERT OR IGNORE INTO leaf_uplink (leaf, switch) VALUES (:leaf, :switch)
