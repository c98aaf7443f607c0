INSERT INTO user_growth
SELECT :uid, date('now', 'localtime'), :pages * page_size FROM pragma_page_size WHERE true
ON CONFLICT (uid) DO UPDATE
SET bytes = CASE day WHEN excluded.day THEN bytes ELSE 0 END + excluded.bytes, day = excluded.day
