UPDATE usage
SET retired_peak = max(retired_peak, (
    SELECT rcache_peak FROM usage_share WHERE job = :job AND usage_group = usage.usage_group))
WHERE span = 'day' AND (period, usage_group) IN (
    SELECT day, usage_group FROM usage_share WHERE job = :job AND rcache_peak IS NOT NULL)
