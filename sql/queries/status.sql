-- One row. The counts are of the caller's jobs unless the caller may see all, and only then is
-- anything said of the database as a whole.
WITH own AS (SELECT id, last_seen, recorded FROM job WHERE uid = :caller_uid OR :caller_sees_all),
bounded AS (
    SELECT coalesce(max(user), uid) AS name, sum(by_detail) AS by_detail,
           sum(by_run_dir) AS by_run_dir
    FROM bounded_step CROSS JOIN step ON step.id = bounded_step.step
    CROSS JOIN job ON job.id = step.job
    WHERE bounded_step.recorded > strftime('%s', 'now') - 7 * 86400
      AND (uid = :caller_uid OR :caller_sees_all)
    GROUP BY uid)
SELECT (SELECT user_version FROM pragma_user_version) AS Format,
       CASE WHEN :caller_sees_all THEN 'all' ELSE 'own' END AS Scope,
       count(*) AS Jobs,
       (SELECT count(*) FROM step WHERE :caller_sees_all OR job IN (SELECT id FROM own)) AS Steps,
       CASE WHEN :caller_sees_all THEN (SELECT count(*) FROM detail_held) END AS DetailSteps,
       min(last_seen) AS Oldest,
       CAST(max(recorded) AS INTEGER) AS LastRecorded,
       (SELECT page_count * page_size FROM pragma_page_count, pragma_page_size
        WHERE :caller_sees_all) AS Size,
       (SELECT freelist_count * page_size FROM pragma_freelist_count, pragma_page_size
        WHERE :caller_sees_all) AS Free,
       CASE WHEN :caller_sees_all THEN (SELECT count(*) FROM comment_due) END AS CommentsDue,
       (SELECT group_concat(printf('%s(%d)', name, by_detail)) FROM bounded WHERE by_detail)
           AS OverDetail,
       (SELECT group_concat(printf('%s(%d)', name, by_run_dir)) FROM bounded WHERE by_run_dir)
           AS OverRunDir
FROM own
