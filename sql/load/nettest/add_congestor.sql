INSERT INTO nettest_congestor (
    run, result, congestor, size, nodes, skipped, samples, min, avg, median, p99, p999, max,
    worst_avg, canary_avg, canary_p99)
VALUES (
    :run, :result, :congestor, :size, :nodes, :skipped, :samples, :min, :avg, :median, :p99, :p999,
    :max, :worst_avg, :canary_avg, :canary_p99)
