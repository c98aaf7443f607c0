-- :has_rank_0 says that these ranks include rank 0, whose program names the world.
UPDATE world
SET ranks = ranks + :ranks,
    app = coalesce(CASE WHEN :has_rank_0 THEN :app END, app, :app),
    library = coalesce(library, :library),
    caveat = coalesce(caveat, :caveat)
WHERE id = :world
