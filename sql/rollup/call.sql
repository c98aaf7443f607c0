-- Adds one MPI function's use to its day and month. A NULL (unknown) figure leaves the sum unchanged.
INSERT INTO usage_call
SELECT name, substr(:day, 1, length), :uid, :cluster, :op, :calls, :sent_bytes / 1000000000,
    :sent_bytes % 1000000000, :time_us, :estimated
FROM span WHERE true
ON CONFLICT (span, period, uid, cluster, op) DO UPDATE SET
    calls = coalesce(calls + excluded.calls, calls, excluded.calls),
    sent_gb = coalesce(sent_gb + excluded.sent_gb, sent_gb, excluded.sent_gb),
    sent_rest = coalesce(sent_rest + excluded.sent_rest, sent_rest, excluded.sent_rest),
    time_us = coalesce(time_us + excluded.time_us, time_us, excluded.time_us),
    estimated = estimated OR excluded.estimated
