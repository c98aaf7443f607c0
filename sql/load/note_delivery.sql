-- An outbox delivers its newest bundles first, so the last to come may not have the latest count.
-- A time in the future would shut out the counts of all later bundles.
INSERT INTO node_delivery VALUES (:cluster, :node, :now, :dropped, min(:as_of, :now))
ON CONFLICT (cluster, node) DO UPDATE
SET delivered = :now,
    dropped = CASE WHEN excluded.dropped_as_of >= dropped_as_of THEN :dropped ELSE dropped END,
    dropped_as_of = max(dropped_as_of, excluded.dropped_as_of)
