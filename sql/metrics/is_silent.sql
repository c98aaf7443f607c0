SELECT NOT EXISTS (SELECT 1 FROM bundle WHERE step = :step AND node = :node)
   AND NOT EXISTS (SELECT 1 FROM node_delivery
                   WHERE cluster = :cluster AND node = :node AND delivered > :due)
