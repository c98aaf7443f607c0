INSERT INTO comm_op (comm, op, calls, transfers, sent_bytes, recv_bytes, time, estimated, longest,
                     stuck_time, read_bytes, written_bytes)
VALUES (:comm, :op, :calls, :transfers, :sent_bytes, :recv_bytes, :time, :estimated, :longest,
        :stuck_time, :read_bytes, :written_bytes)
ON CONFLICT (comm, op) DO UPDATE
SET calls = calls + :calls,
    transfers = transfers + :transfers,
    sent_bytes = sent_bytes + :sent_bytes,
    recv_bytes = recv_bytes + :recv_bytes,
    time = time + :time,
    estimated = max(estimated, :estimated),
    longest = max(longest, :longest),
    stuck_time = stuck_time + :stuck_time,
    read_bytes = read_bytes + :read_bytes,
    written_bytes = written_bytes + :written_bytes
