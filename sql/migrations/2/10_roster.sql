-- Which steps a job started, so that a step whose bundle never came is noticed.
-- See common/roster.h.

-- A job from a release that kept no roster has no row.
CREATE TABLE roster (
    job INTEGER PRIMARY KEY REFERENCES job ON DELETE CASCADE,
    is_whole INTEGER NOT NULL              -- the job has ended, and its script's node has reported
);

CREATE TABLE roster_step (
    job INTEGER NOT NULL REFERENCES roster ON DELETE CASCADE,
    step_id INTEGER NOT NULL,
    mark TEXT NOT NULL,                    -- enum roster_mark
    PRIMARY KEY (job, step_id)
) WITHOUT ROWID;

-- Steps that are their job's only one: srun made the allocation, and no other step began in it.
CREATE TABLE only_step (step INTEGER PRIMARY KEY REFERENCES step ON DELETE CASCADE);
