INSERT INTO made VALUES (:what)
