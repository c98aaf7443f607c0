# As minutes.yml, for the alerts that take days.
rule_files: [../../../packaging/watch/alerts.yml]
evaluation_interval: 1h
tests:
  - interval: 1h
    input_series:
      - {series: 'mpiacct_measured_ratio{partition="mpi"}', values: 0.8x41 0.1x7 0.8x2}
      - {series: 'mpiacct_measured_ratio{partition="busy"}', values: 0.8x41 0.5x10}
      - {series: 'mpiacct_measured_ratio{partition="serial"}', values: 0.1x41 0x10}
      - {series: 'mpiacct_nettest_last_time_seconds{switch="leaf1"}', values: 0x49 180000x2}
      - {series: 'mpiacct_nettest_last_time_seconds{switch="leaf2"}', values: 0x52}
    promql_expr_test:
      - {expr: 'ALERTS{alertstate="firing"}', eval_time: 47h, exp_samples: []}
      - expr: count by (alertname, partition) (ALERTS{alertstate="firing"})
        eval_time: 49h
        exp_samples:
          - {labels: '{alertname="MpiacctMeasuredShareFell",partition="mpi"}', value: 1}
          - {labels: '{alertname="MpiacctNetworkUntested"}', value: 1}
      - {expr: ALERTS, eval_time: 51h, exp_samples: []}
