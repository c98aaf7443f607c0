INSERT INTO comm_size (comm, op, bin, count) VALUES (?1, ?2, ?3, ?4)
ON CONFLICT (comm, op, bin) DO UPDATE SET count = count + ?4
