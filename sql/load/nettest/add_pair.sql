INSERT INTO nettest_pair (
    run, place, first_node, second_node, latency, bandwidth)
VALUES (
    :run, :place, :first_node, :second_node, :latency, :bandwidth)
