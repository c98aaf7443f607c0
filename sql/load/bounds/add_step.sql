INSERT INTO bounded_step VALUES (:step, CAST(strftime('%s', 'now') AS INTEGER), :detail, :run_dir)
ON CONFLICT (step) DO UPDATE
SET by_detail = max(by_detail, :detail), by_run_dir = max(by_run_dir, :run_dir)
