INSERT INTO usage_uncounted
SELECT name, substr(:day, 1, length), :uid, :cluster, :library, :runs, :ranks
FROM span WHERE true
ON CONFLICT (span, period, uid, cluster, library) DO UPDATE SET
    runs = runs + excluded.runs,
    ranks = ranks + excluded.ranks
