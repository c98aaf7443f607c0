-- The first node whose rate is another differs from all before it, so a few of those are enough.
INSERT OR IGNORE INTO link_suspect (step)
SELECT :step
FROM node_port AS own
WHERE own.bundle = :bundle
  AND (own.trouble IS NOT NULL
       OR EXISTS (SELECT 1
                  FROM (SELECT id FROM bundle WHERE step = :step LIMIT 8) AS other
                  CROSS JOIN node_port ON node_port.bundle = other.id
                  WHERE node_port.device = own.device AND node_port.rate <> own.rate))
