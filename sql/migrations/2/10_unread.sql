-- Sections of stored bundles that the release which loaded them did not know.
CREATE TABLE unread_section (
    bundle INTEGER NOT NULL REFERENCES bundle_data ON DELETE CASCADE,
    tag INTEGER NOT NULL,
    PRIMARY KEY (bundle, tag)
) WITHOUT ROWID;
