-- MPI traffic. One world can span steps and one step can hold several worlds, so figures belong
-- to a part: the ranks of one world in one step.

-- A copy of common/operations.def.
CREATE TABLE operation (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL,
    class TEXT NOT NULL,                   -- p2p, coll, rma, wait, comm, io or other
    synchronising INTEGER NOT NULL
);

CREATE TABLE world (
    id INTEGER PRIMARY KEY,
    key INTEGER NOT NULL,                  -- a hash of cluster, user and launch
    start_time REAL NOT NULL,
    size INTEGER NOT NULL,
    ranks INTEGER NOT NULL DEFAULT 0,      -- recorded so far
    app TEXT,
    library TEXT,
    caveat TEXT
);
CREATE INDEX world_by_key ON world (key);

CREATE TABLE part (
    id INTEGER PRIMARY KEY,
    step INTEGER NOT NULL REFERENCES step ON DELETE CASCADE,
    world INTEGER NOT NULL REFERENCES world,
    UNIQUE (step, world)
);
CREATE INDEX part_by_world ON part (world);

CREATE TRIGGER last_part_takes_world AFTER DELETE ON part BEGIN
    DELETE FROM world WHERE id = old.world AND NOT EXISTS (SELECT 1 FROM part WHERE world = old.world);
END;

-- A part's ranks on one node, with their extremes, so that findings need open no bundle.
CREATE TABLE part_node (
    part INTEGER NOT NULL REFERENCES part ON DELETE CASCADE,
    bundle INTEGER NOT NULL,
    ranks INTEGER NOT NULL,
    rank_list TEXT NOT NULL,               -- 0-3,8,16-62:2
    wall_time REAL,
    mpi_time REAL,
    least_mpi_time REAL,                   -- of one rank, namely
    least_mpi_rank INTEGER,
    second_mpi_time REAL,                  -- the least of the other ranks
    p2p_sent_bytes INTEGER,
    p2p_recv_bytes INTEGER,
    busiest_bytes INTEGER,                 -- point-to-point, sent plus received, of
    busiest_rank INTEGER,
    second_busiest_bytes INTEGER,
    threaded INTEGER NOT NULL,             -- a rank called MPI from several threads
    least_paused REAL,                     -- seconds that a rank was not counted, by MPI_Pcontrol
    most_paused REAL,
    PRIMARY KEY (part, bundle)
) WITHOUT ROWID;

-- Where the ranks were that never finalized.
CREATE TABLE part_stop (
    part INTEGER NOT NULL REFERENCES part ON DELETE CASCADE,
    bundle INTEGER NOT NULL,
    op INTEGER NOT NULL,                   -- the call that they were in; 0 is outside MPI
    ranks INTEGER NOT NULL,
    rank_list TEXT NOT NULL,
    PRIMARY KEY (part, bundle, op)
) WITHOUT ROWID;

-- A communicator is the rows that share a key within one world: one row, unless it spans steps.
CREATE TABLE comm (
    id INTEGER PRIMARY KEY,
    part INTEGER NOT NULL REFERENCES part ON DELETE CASCADE,
    key INTEGER NOT NULL,
    kind TEXT NOT NULL,                    -- intra, inter, overflow or none
    name TEXT,
    name_rank INTEGER NOT NULL,            -- of two names, the one with the lower value wins
    size INTEGER,
    members TEXT,
    instances INTEGER,
    ranks INTEGER NOT NULL,                -- members that reported it
    p2p_msgs INTEGER,
    p2p_bytes INTEGER,
    offnode_bytes INTEGER,
    coll_calls INTEGER,
    coll_bytes INTEGER,
    o2a_bytes INTEGER,
    a2o_bytes INTEGER,
    a2a_bytes INTEGER,
    rma_bytes INTEGER,
    time REAL,
    estimated_time REAL,
    -- Time in synchronising collectives: the sum over ranks, the least of any rank and whose that
    -- is, and the second least. Waiting is sync_time - ranks * sync_least.
    sync_time REAL,
    sync_least REAL,
    sync_least_rank INTEGER,
    sync_second REAL,
    -- Time in MPI on any communicator: of all members, and of sync_least_rank. A rank that was
    -- late here only because it waited elsewhere is no straggler.
    members_mpi_time REAL,
    sync_least_mpi_time REAL,
    UNIQUE (part, key)
);

CREATE TABLE comm_op (
    comm INTEGER NOT NULL REFERENCES comm ON DELETE CASCADE,
    op INTEGER NOT NULL,
    calls INTEGER,
    transfers INTEGER,
    sent_bytes INTEGER,
    recv_bytes INTEGER,
    time REAL,
    estimated INTEGER NOT NULL,
    PRIMARY KEY (comm, op)
) WITHOUT ROWID;

-- Bin 0 holds empty transfers, and bin k those of 2^(k-1) to 2^k - 1 bytes.
CREATE TABLE comm_size (
    comm INTEGER NOT NULL REFERENCES comm ON DELETE CASCADE,
    op INTEGER NOT NULL,
    bin INTEGER NOT NULL,
    count INTEGER,
    PRIMARY KEY (comm, op, bin)
) WITHOUT ROWID;
