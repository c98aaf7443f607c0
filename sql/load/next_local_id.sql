-- Ids of rows are never reused, so neither is a number whose job has expired.
SELECT coalesce(max(seq), 0) + 1 FROM sqlite_sequence WHERE name = 'job'
