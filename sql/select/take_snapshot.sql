-- Reading anything fixes which state of the file a transaction sees.
SELECT 1 FROM main.sqlite_schema LIMIT 1
