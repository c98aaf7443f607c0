UPDATE site_state SET ends_checked = :now
WHERE abs(:now - ends_checked) >= :interval AND EXISTS (SELECT 1 FROM open_job)
