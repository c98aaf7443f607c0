SELECT bytes FROM user_growth WHERE uid = :uid AND day = date('now', 'localtime')
