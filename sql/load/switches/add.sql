INSERT INTO switch (cluster, parent, name) VALUES (:cluster, :parent, :name)
