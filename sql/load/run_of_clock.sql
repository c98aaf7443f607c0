-- The run against which a node's clock is judged: the one in which the step's :start_time lies, or
-- else the one that Slurm is running :now.
SELECT start_time, end_time, holds_step
FROM (SELECT *, :start_time BETWEEN start_time - :skew
                                AND coalesce(end_time, max(:now, start_time)) + :skew AS holds_step
      FROM job INDEXED BY job_by_id
      WHERE cluster = :cluster AND job_id = :job_id AND uid = :uid AND restart = :restart
        AND facts > 0)
WHERE holds_step
   OR :now BETWEEN start_time - :skew AND CASE facts WHEN 1 THEN :now ELSE end_time + :skew END
ORDER BY holds_step DESC, start_time DESC
LIMIT 1
