INSERT INTO roster (job, is_whole) VALUES (:job, :is_whole)
ON CONFLICT (job) DO UPDATE SET is_whole = 1 WHERE :is_whole AND NOT is_whole
