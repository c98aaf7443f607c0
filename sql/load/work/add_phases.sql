INSERT OR REPLACE INTO world_phases (world, interval, busiest_time, serial_rank, serial_rank_time,
                                     stretch_start, stretch_time, parallel_time)
VALUES (:world, :interval, :busiest_time, :serial_rank, :serial_rank_time, :stretch_start,
        :stretch_time, :parallel_time)
