INSERT INTO bundle_switch (bundle, leaf) VALUES (:bundle, :leaf)
