UPDATE site_state SET commented = (SELECT value FROM change_counter)
