-- A node's network devices, and how far their counters moved during a step. They count all of the
-- node's traffic, that of file systems too, and no byte is in two of a bundle's rows. An RDMA port
-- has a row if it was up, and an Ethernet interface if it was used. NULL is unknown.
CREATE TABLE node_port (
    bundle INTEGER NOT NULL REFERENCES bundle ON DELETE CASCADE,
    device TEXT NOT NULL,                  -- mlx5_0:1
    type TEXT NOT NULL,                    -- Ethernet; or, for RDMA, InfiniBand, RoCE and so on
    model TEXT,                            -- the adapter's PCI ids
    rate INTEGER,                          -- bytes per second, at the step's start
    elapsed_ms INTEGER,                    -- between the two readings
    sent_bytes INTEGER,                    -- soft-RoCE counts only packets
    recv_bytes INTEGER,
    sent_packets INTEGER,
    recv_packets INTEGER,
    send_waits INTEGER,                    -- the device's ticks with data and no credit
    errors INTEGER,
    drops INTEGER,
    retries INTEGER,
    link_downs INTEGER,
    at_least INTEGER NOT NULL,             -- which of these four are lower bounds: 1, 2, 4 and 8
    mishaps TEXT,                          -- the same four, by the kernel's names
    gaps TEXT,                             -- why figures are missing
    shared INTEGER NOT NULL,               -- other jobs or steps may have added to the counters
    matters INTEGER NOT NULL,              -- see store/link_trouble.h
    trouble TEXT,
    PRIMARY KEY (bundle, device)
) WITHOUT ROWID;

-- The steps in which a link had trouble, or links of one name differed in their rates. Findings
-- look at no other step's devices.
CREATE TABLE link_suspect (
    step INTEGER PRIMARY KEY REFERENCES step ON DELETE CASCADE
);
