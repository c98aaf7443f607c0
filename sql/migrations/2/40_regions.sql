-- The regions that a program named, summed over the ranks of a part that entered them.
CREATE TABLE part_region (
    part INTEGER NOT NULL REFERENCES part ON DELETE CASCADE,
    name TEXT NOT NULL,
    ranks INTEGER,
    calls INTEGER,
    time REAL,
    mpi_time REAL,
    estimated INTEGER NOT NULL,
    p2p_msgs INTEGER,
    p2p_bytes INTEGER,
    coll_bytes INTEGER,
    longest REAL,                          -- the most time that one rank spent in it
    most_useful REAL,                      -- the same outside MPI, namely by
    most_useful_rank INTEGER,
    threaded INTEGER NOT NULL,             -- several threads of one rank entered it
    unended INTEGER,                       -- begins without an end
    unbegun INTEGER,                       -- ends without a begin
    PRIMARY KEY (part, name)
) WITHOUT ROWID;
