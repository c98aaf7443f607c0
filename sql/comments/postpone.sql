-- The pause doubles from two seconds.
UPDATE comment_due SET due = strftime('%s', 'now') + (2 << tries),
    tries = tries + 1 WHERE job = :job
