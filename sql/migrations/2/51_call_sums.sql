-- What each row of comm_op adds to the evidence of its part. A tiny transfer has less than 256
-- bytes. The time of calls that never returned is left out, since it is a hang. A lone call of
-- MPI-IO is one that is not collective, and so waits for no other rank.
CREATE VIEW op_share AS
SELECT part, time IS NULL AS untimed, longest AS longest_call, calls AS most_calls,
       CASE class WHEN 'p2p' THEN transfers END AS p2p_count,
       CASE class WHEN 'p2p' THEN tiny END AS p2p_tiny,
       CASE class WHEN 'p2p' THEN time END AS p2p_time,
       CASE class WHEN 'p2p' THEN requests END AS p2p_requests,
       CASE class WHEN 'coll' THEN transfers END AS coll_count,
       CASE class WHEN 'coll' THEN tiny END AS coll_tiny,
       CASE class WHEN 'coll' THEN time END AS coll_time,
       CASE class WHEN 'coll' THEN requests END AS coll_requests,
       CASE class WHEN 'rma' THEN calls END AS rma_count,
       CASE class WHEN 'wait' THEN time END AS wait_time,
       CASE class WHEN 'io' THEN time END AS io_time,
       CASE WHEN class = 'io' AND (name GLOB '*read*' OR name GLOB '*write*')
             AND name NOT GLOB '*_all*' AND name NOT GLOB '*_ordered*' THEN time END AS lone_io_time,
       CASE class WHEN 'io' THEN calls END AS io_calls,
       CASE class WHEN 'io' THEN 0.0 + read_bytes + written_bytes END AS io_bytes
FROM (SELECT comm.part, class, operation.name, calls, transfers, longest, read_bytes, written_bytes,
             comm_op.time - ifnull(stuck_time, 0) AS time,
             CASE WHEN operation.name GLOB '*probe' THEN 0 WHEN operation.name GLOB 'MPI_I*' THEN calls
                  WHEN operation.name GLOB '*_init' THEN transfers END AS requests,
             (SELECT total(count) FROM comm_size
              WHERE comm_size.comm = comm.id AND op = comm_op.op AND bin <= 8) AS tiny
      FROM comm CROSS JOIN comm_op ON comm_op.comm = comm.id
      CROSS JOIN operation ON operation.id = comm_op.op);

-- Those rows added up, so that findings over a week read one row for each part. A part has it once
-- its world is whole. For any other, and for what format 1 loaded, the view is read in its place.
CREATE TABLE part_calls (
    part INTEGER PRIMARY KEY REFERENCES part ON DELETE CASCADE,
    untimed, longest_call, most_calls,
    p2p_count, p2p_tiny, p2p_time, p2p_requests,
    coll_count, coll_tiny, coll_time, coll_requests,
    rma_count, wait_time, io_time, lone_io_time, io_calls, io_bytes
);
