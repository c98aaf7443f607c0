-- A backup gets its own identity. Once restored, it reuses row ids that the original has given to
-- later jobs, so an export to PostgreSQL must treat it as a different database.
UPDATE site_state SET identity = lower(hex(randomblob(16)));
