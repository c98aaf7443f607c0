UPDATE site_state SET rolled_up = (SELECT value FROM change_counter)
WHERE rolled_up <> (SELECT value FROM change_counter)
