INSERT INTO usage_switch
SELECT name, substr(:day, 1, length), :uid, :switch, 1, :spans, :out_bytes IS NULL,
       coalesce(:out_bytes, 0), coalesce(:in_bytes, 0), coalesce(:guessed_bytes, 0)
FROM span WHERE true
ON CONFLICT (span, period, uid, switch) DO UPDATE SET
    runs = runs + 1,
    spanning_runs = spanning_runs + excluded.spanning_runs,
    unknown_runs = unknown_runs + excluded.unknown_runs,
    out_bytes = out_bytes + excluded.out_bytes,
    in_bytes = in_bytes + excluded.in_bytes,
    guessed_bytes = guessed_bytes + excluded.guessed_bytes
