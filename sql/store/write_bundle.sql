INSERT INTO bundle_data (bundle, data) VALUES (:bundle, :data)
