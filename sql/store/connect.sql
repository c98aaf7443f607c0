PRAGMA foreign_keys = ON;
-- A node deletes its copy of a bundle once the commit returns, so that must outlast a power cut.
PRAGMA synchronous = FULL;
-- With a limit, the write-ahead log shrinks again after a burst, and is empty after closing.
PRAGMA journal_size_limit = 8388608;
PRAGMA cache_size = -32768;
-- Otherwise SQLite takes much of the damage to a page for data.
PRAGMA cell_size_check = ON;
