SELECT id FROM comm WHERE part = :part AND key = :key
