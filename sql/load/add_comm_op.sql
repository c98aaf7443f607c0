INSERT INTO comm_op (comm, op, calls, transfers, sent_bytes, recv_bytes, time, estimated)
VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8)
ON CONFLICT (comm, op) DO UPDATE
SET calls = calls + ?3,
    transfers = transfers + ?4,
    sent_bytes = sent_bytes + ?5,
    recv_bytes = recv_bytes + ?6,
    time = time + ?7,
    estimated = max(estimated, ?8)
