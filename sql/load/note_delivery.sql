-- An outbox delivers its newest bundles first, so the last to come may not have the latest count.
INSERT INTO node_delivery VALUES (:cluster, :node, :now, :dropped, :as_of)
ON CONFLICT (cluster, node) DO UPDATE
SET delivered = :now,
    dropped = CASE WHEN :as_of >= dropped_as_of THEN :dropped ELSE dropped END,
    dropped_as_of = max(dropped_as_of, :as_of)
