SELECT id FROM comm WHERE part = ?1 AND key = ?2
