SELECT commented < value FROM site_state, change_counter
