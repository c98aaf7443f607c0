INSERT OR IGNORE INTO nettest_node_result (
    result, position, avg, p99, loaded_avg, loaded_p99)
VALUES (
    :result, :position, :avg, :p99, :loaded_avg, :loaded_p99)
