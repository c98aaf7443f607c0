# For "promtool test rules": each alert fires on its cause, not on a near miss, and clears.
rule_files: [../../../packaging/watch/alerts.yml]
evaluation_interval: 1m
tests:
  - name: the network
    interval: 1m
    input_series:
      - {series: 'mpiacct_nettest_slow_uplink{switch="leaf2"}', values: 0 1 0}
      - {series: 'mpiacct_nettest_slow_node_info{node="n3"}', values: _ 1 stale}
      - {series: 'mpiacct_nettest_slowdown_ratio{switch="a",test="ring-latency"}', values: 1.9 2.5 1}
      - {series: 'mpiacct_nettest_slowdown_ratio{switch="b",test="ring-latency"}', values: 1 3 1}
    promql_expr_test:
      - {expr: ALERTS, eval_time: 0m, exp_samples: []}
      - {expr: count(ALERTS), eval_time: 1m, exp_samples: [{value: 3}]}
      - {expr: ALERTS, eval_time: 2m, exp_samples: []}
    alert_rule_test:
      - alertname: MpiacctSlowUplink
        eval_time: 1m
        exp_alerts:
          - exp_labels: {severity: warning, switch: leaf2}
            exp_annotations:
              summary: The last network test through leaf2 found its uplink, or the way beyond it, slow.
              description: See "mpiacct nettest -a". Test again with "mpiacct-watch --switch=leaf2".
      - alertname: MpiacctNetworkSlower
        eval_time: 1m
        exp_alerts:
          - exp_labels: {severity: warning, test: ring-latency}
            exp_annotations:
              summary: ring-latency is 3.0 times worse than usual.
              description: mpiacct_nettest_slowdown_ratio tells between which switches.

  - name: faults that must last, from minute 10 to minute 140
    interval: 1m
    input_series:
      - {series: 'up{job="mpiacct"}', values: 1x9 0x130 1x100}
      - {series: 'up{job="another"}', values: 0x300}
      - {series: mpiacct_commit_failures_total, values: 0x9 1+1x130 131x100}
      - {series: mpiacct_end_check_failures_total, values: 0x9 1+1x130 131x100}
      - {series: mpiacct_silent_nodes, values: 0x9 2x130 0x100}
      - {series: 'mpiacct_missing_bundles{cause="other"}', values: 0x9 2x130 0x100}
      - {series: 'mpiacct_missing_bundles{cause="node_failure"}', values: 5x300}
    promql_expr_test:
      - {expr: 'ALERTS{alertstate="firing"}', eval_time: 14m, exp_samples: []}
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 135m
        exp_samples:
          - {labels: '{alertname="MpiacctDown"}', value: 1}
          - {labels: '{alertname="MpiacctNotStoring"}', value: 1}
          - {labels: '{alertname="MpiacctEndsUnchecked"}', value: 1}
          - {labels: '{alertname="MpiacctNodesSilent"}', value: 1}
          - {labels: '{alertname="MpiacctBundlesMissing"}', value: 1}
      - {expr: ALERTS, eval_time: 155m, exp_samples: []}

  - name: bundles that are lost for good
    interval: 1m
    input_series:
      - {series: mpiacct_dropped_bundles, values: 0x9 3x9 0x100}
      - {series: 'mpiacct_uploads_total{outcome="refused"}', values: 0x9 1x110}
      - {series: 'mpiacct_uploads_total{outcome="deferred"}', values: 0+1x120}
    promql_expr_test:
      - {expr: ALERTS, eval_time: 9m, exp_samples: []}
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 10m
        exp_samples:
          - {labels: '{alertname="MpiacctBundlesDropped"}', value: 1}
          - {labels: '{alertname="MpiacctBundlesRefused"}', value: 1}
      - {expr: ALERTS, eval_time: 80m, exp_samples: []}
