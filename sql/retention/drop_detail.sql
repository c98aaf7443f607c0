DELETE FROM bundle_data WHERE bundle IN (SELECT id FROM bundle WHERE step = :step)
