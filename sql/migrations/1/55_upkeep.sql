-- What rollups, retention, AdminComments and exports keep track of.

-- One row.
CREATE TABLE site_state (
    identity TEXT NOT NULL,                -- tells this database from others in an export
    rolled_up INTEGER NOT NULL,            -- change_counter, as far as usage has followed it
    commented INTEGER NOT NULL             -- and as far as comment_due has
);
INSERT INTO site_state VALUES (lower(hex(randomblob(16))), 0, 0);

-- Jobs whose AdminComment is still to be written.
CREATE TABLE comment_due (
    job INTEGER PRIMARY KEY REFERENCES job ON DELETE CASCADE,
    due INTEGER NOT NULL,
    tries INTEGER NOT NULL
);
CREATE INDEX comment_by_time ON comment_due (due);

-- Steps that have a row in bundle_data, so that retention need not read any to find the old ones.
CREATE TABLE detail_held (
    step INTEGER PRIMARY KEY REFERENCES step ON DELETE CASCADE,
    ended INTEGER NOT NULL
);
CREATE INDEX detail_by_age ON detail_held (ended);

CREATE TRIGGER note_detail AFTER INSERT ON bundle_data BEGIN
    INSERT OR IGNORE INTO detail_held
    SELECT step.id, CAST(coalesce(end_time, start_time) AS INTEGER)
    FROM bundle CROSS JOIN step ON step.id = bundle.step
    WHERE bundle.id = new.bundle;
END;
