INSERT INTO nettest_result (
    run, test, size, units, skipped, samples, min, avg, median, p99, p999, max, worst_avg,
    loaded_samples, loaded_min, loaded_avg, loaded_median, loaded_p99, loaded_p999, loaded_max,
    loaded_worst_avg, impact_avg, impact_avg_low, impact_avg_high, effect_avg, impact_p99,
    impact_p99_low, impact_p99_high, effect_p99, series, baseline_runs, baseline_avg,
    baseline_loaded_avg, regression, message_usec, message_bandwidth, message_rate, percentile,
    percentile_usec, rcache_regions, rcache_bytes, rcache_misses, rcache_evictions)
VALUES (
    :run, :test, :size, :units, :skipped, :samples, :min, :avg, :median, :p99, :p999, :max,
    :worst_avg, :loaded_samples, :loaded_min, :loaded_avg, :loaded_median, :loaded_p99,
    :loaded_p999, :loaded_max, :loaded_worst_avg, :impact_avg, :impact_avg_low, :impact_avg_high,
    :effect_avg, :impact_p99, :impact_p99_low, :impact_p99_high, :effect_p99, :series,
    :baseline_runs, :baseline_avg, :baseline_loaded_avg, :regression, :message_usec,
    :message_bandwidth, :message_rate, :percentile, :percentile_usec, :rcache_regions,
    :rcache_bytes, :rcache_misses, :rcache_evictions)
