-- Which database this is, and how much of it the caller sees. One row, and always quick.
SELECT identity,
       CASE WHEN :caller_sees_all THEN 'all' ELSE CAST(:caller_uid AS TEXT) END AS reader,
       :caller_sees_all AS sees_all
FROM site_state
