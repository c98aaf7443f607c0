INSERT INTO bundle_data (bundle, data) VALUES (?1, ?2)
