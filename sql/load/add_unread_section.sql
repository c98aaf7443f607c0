INSERT INTO unread_section (bundle, tag) VALUES (:bundle, :tag)
