-- Final facts replace those from the job's start, in whichever order they come. As in sacct, the
-- priority stays that of the start: slurmctld gives a resumed job a new one.
INSERT OR REPLACE INTO job_detail
SELECT :job, :is_final, :gid, :association,
       coalesce((SELECT priority FROM job_detail WHERE job = :job), :priority), :time_limit, :eligible, :suspended,
       :derived_code, :derived_signal, :alloc_tres, :req_tres, :comment, :admin_comment,
       :system_comment, :extra, :constraints, :container, :licenses, :mcs_label, :reservation,
       :wckey, :work_dir, :std_in, :std_out, :std_err, :failed_node
WHERE NOT EXISTS (SELECT 1 FROM job_detail WHERE job = :job AND is_final >= :is_final)
