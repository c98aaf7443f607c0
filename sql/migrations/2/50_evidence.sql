-- Evidence for why a run was slow, stored when a bundle is loaded so that findings open none.
-- Times are seconds, rates are bytes per second, and NULL is unknown. A rank's useful time is its
-- time outside MPI, from the return of MPI_Init to the call of MPI_Finalize.

-- The useful time of a part's ranks on one node: a row beside each of part_node that has times.
-- What format 1 loaded has no row here; the view selected_work then opens the bundle.
CREATE TABLE part_work (
    part INTEGER NOT NULL REFERENCES part ON DELETE CASCADE,
    bundle INTEGER NOT NULL,
    ranks INTEGER NOT NULL,
    useful REAL NOT NULL,                  -- the sum over ranks
    most_useful REAL NOT NULL,             -- of one rank, namely
    most_useful_rank INTEGER NOT NULL,
    second_most_useful REAL,               -- NULL if the node has one rank
    least_useful REAL NOT NULL,
    least_useful_rank INTEGER NOT NULL,
    second_least_useful REAL,
    longest REAL NOT NULL,                 -- the most time that one rank was counted
    PRIMARY KEY (part, bundle)
) WITHOUT ROWID;

-- The same over a world, as far as its nodes are loaded.
CREATE TABLE world_work (
    world INTEGER PRIMARY KEY REFERENCES world ON DELETE CASCADE,
    ranks INTEGER NOT NULL,
    useful REAL NOT NULL,
    most_useful REAL NOT NULL,
    longest REAL NOT NULL,                 -- the run's length
    counted REAL NOT NULL,                 -- the sum of the ranks' times
    threaded INTEGER NOT NULL,
    least_paused REAL,
    most_paused REAL
);

-- The worlds whose efficiencies are known. ParallelEff is useful / (ranks * longest), LoadBalance
-- is useful / (ranks * most_useful), and CommEff is most_useful / longest.
CREATE VIEW judged_world AS
SELECT world, world_work.ranks, useful, most_useful, longest
FROM world_work CROSS JOIN world ON world.id = world_work.world
WHERE world_work.ranks >= world.size AND NOT threaded
  AND NOT coalesce(most_paused - least_paused > 0.05 * counted / world_work.ranks, 0);

-- A step's share of those worlds. Over any set of steps, ParallelEff is useful / capacity,
-- LoadBalance useful / peak and CommEff peak / capacity, if judged_ranks are all of their ranks.
CREATE TABLE step_work (
    step INTEGER PRIMARY KEY REFERENCES step ON DELETE CASCADE,
    judged_ranks INTEGER NOT NULL,
    useful REAL NOT NULL,
    peak REAL NOT NULL,                    -- ranks times their world's most_useful
    capacity REAL NOT NULL                 -- ranks times its length
);

-- Who worked when, from the ranks' timelines, whose intervals are 1/128 to 1/256 of the run and at
-- least 17 ms. In a serial interval one rank worked and all others waited, be it in MPI_Finalize.
-- A world has a row once every rank is loaded, unless it has only one, any paused or was threaded,
-- or its nodes' clocks differ by more than a few intervals.
CREATE TABLE world_phases (
    world INTEGER PRIMARY KEY REFERENCES world ON DELETE CASCADE,
    interval REAL,
    -- The sum over intervals of the useful time of each one's busiest rank. What it exceeds
    -- most_useful by is imbalance that moves from rank to rank, and that CommEff counts.
    busiest_time REAL,
    serial_rank INTEGER,                   -- who worked in the most serial intervals, namely for
    serial_rank_time REAL,
    stretch_start REAL,                    -- that rank's longest run of them, from the run's start
    stretch_time REAL,
    parallel_time REAL                     -- the length of intervals in which several ranks worked
);

-- What the kernel says of a part's ranks on one node. A killed rank has its last sample.
CREATE TABLE part_usage (
    part INTEGER NOT NULL REFERENCES part ON DELETE CASCADE,
    bundle INTEGER NOT NULL,
    ranks INTEGER NOT NULL,                -- that were sampled

    -- From MPI_Init to MPI_Finalize or the last sample, summed over ranks.
    sampled_time REAL,                     -- the length of that
    cpu_time REAL,                         -- of all threads
    cpu_wait REAL,                         -- on the run queue: each rank's thread that waited most
    most_cpu_wait REAL,                    -- of one rank
    busiest_cpu_time REAL,                 -- of part_work's most_useful_rank
    busiest_cpu_wait REAL,
    waiting_ranks TEXT,                    -- 0-3,8: those on the run queue for a tenth of the time

    node_cpus INTEGER,                     -- online on the node
    busy_threads INTEGER,                  -- that ran or were runnable for a tenth of the time
    -- Of the sets of CPUs that ranks are bound to, the one with the most busy threads for each CPU,
    -- counting the ranks that are bound within it.
    crowded_cpus TEXT,
    crowded_cpu_count INTEGER,
    crowded_ranks TEXT,
    crowded_threads INTEGER,

    -- What carried the traffic, as a sum of 1 shm, 2 tcp and 4 rdma. 0 is no such traffic.
    local_transport INTEGER,               -- between ranks of this node
    remote_transport INTEGER,              -- to other nodes
    local_tcp_bytes INTEGER,               -- payload sent to ranks of this node
    -- TCP to other nodes. Over RDMA, the bytes are in node_port.
    tcp_bytes INTEGER,                     -- payload sent
    tcp_retransmits INTEGER,               -- segments
    -- How long a rank's busiest socket had unacknowledged data. Delayed acknowledgements count, so
    -- weigh it with the bytes. The sum over ranks, and the most of one.
    tcp_busy_time REAL,
    most_tcp_busy_time REAL,
    tcp_receiver_time REAL,                -- the part of that sum in which the receiver had no room
    tcp_rtt REAL,                          -- smoothed, of the socket that sent the most
    tcp_least_rtt REAL,                    -- that socket's shortest
    tcp_link_rate INTEGER,                 -- what that interface claims, whatever throttles it
    tcp_delivery_rate INTEGER,             -- that socket's by the kernel: the median of its last samples
    PRIMARY KEY (part, bundle)
) WITHOUT ROWID;

CREATE VIEW transport_names (id, names) AS
VALUES (1, 'shm'), (2, 'tcp'), (3, 'shm,tcp'), (4, 'rdma'), (5, 'shm,rdma'), (6, 'tcp,rdma'),
       (7, 'shm,tcp,rdma');

-- What the kernel says of a step, as far as its nodes are loaded. The figures are those of the list.
CREATE TABLE step_usage (
    step INTEGER PRIMARY KEY REFERENCES step ON DELETE CASCADE,
    ranks INTEGER NOT NULL,                -- that were sampled
    total_cpu REAL,
    max_rss INTEGER,
    wire_bytes INTEGER,
    wire_shared INTEGER NOT NULL,
    transport INTEGER
);

-- The environment that shapes MPI, as rank 0 had it before MPI_Init; until that rank is loaded, as
-- the first node to come had it.
-- A world with rows in part_usage and none here had no such setting.
CREATE TABLE world_setting (
    world INTEGER NOT NULL REFERENCES world ON DELETE CASCADE,
    name TEXT NOT NULL,
    value TEXT NOT NULL,
    PRIMARY KEY (world, name)
) WITHOUT ROWID;
