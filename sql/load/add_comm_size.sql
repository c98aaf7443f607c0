INSERT INTO comm_size (comm, op, bin, count) VALUES (:comm, :op, :bin, :count)
ON CONFLICT (comm, op, bin) DO UPDATE SET count = count + :count
