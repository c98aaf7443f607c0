-- ?3 says that these ranks include rank 0, whose program names the world.
UPDATE world
SET ranks = ranks + ?2,
    app = coalesce(CASE WHEN ?3 THEN ?4 END, app, ?4),
    library = coalesce(library, ?5),
    caveat = coalesce(caveat, ?6)
WHERE id = ?1
