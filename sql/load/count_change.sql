UPDATE change_counter SET value = value + 1
