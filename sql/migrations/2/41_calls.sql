-- Of the calls of one operation: the longest, the time of those that never returned, which is part
-- of "time", and the bytes of MPI-IO.
ALTER TABLE comm_op ADD COLUMN longest REAL;
ALTER TABLE comm_op ADD COLUMN stuck_time REAL;
ALTER TABLE comm_op ADD COLUMN read_bytes INTEGER;
ALTER TABLE comm_op ADD COLUMN written_bytes INTEGER;

-- The longest that one of these ranks had been in its call. Reports read the details from the
-- bundles, which is slow, only if this is long enough to be a hang.
ALTER TABLE part_stop ADD COLUMN longest_stuck REAL;
