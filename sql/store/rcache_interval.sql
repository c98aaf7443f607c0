SELECT interval_ms FROM bundle CROSS JOIN step_rcache USING (step) WHERE bundle.id = :bundle
