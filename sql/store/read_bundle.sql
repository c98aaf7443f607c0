SELECT data FROM bundle_data WHERE bundle = :bundle
