-- MPI libraries whose processes ran without being counted. See common/bundle/uncounted.h.

-- So that a step is one run of a library, however many nodes report it.
CREATE TABLE step_uncounted (
    step INTEGER NOT NULL REFERENCES step ON DELETE CASCADE,
    library TEXT NOT NULL,                 -- '' is unknown
    PRIMARY KEY (step, library)
) WITHOUT ROWID;

-- The counterpart of usage_library.
CREATE TABLE usage_uncounted (
    span TEXT NOT NULL,
    period TEXT NOT NULL,
    uid INTEGER NOT NULL,
    cluster TEXT NOT NULL,
    library TEXT NOT NULL,
    runs INTEGER NOT NULL,                 -- steps
    ranks INTEGER NOT NULL,                -- processes
    PRIMARY KEY (span, period, uid, cluster, library)
) WITHOUT ROWID;
