# Prometheus alert rules for mpiacctd. Name this file under rule_files, and the scrape job "mpiacct".
groups:
  - name: mpiacct-network
    rules:
      - alert: MpiacctSlowUplink
        expr: mpiacct_nettest_slow_uplink == 1
        labels: {severity: warning}
        annotations:
          summary: The last network test through {{ $labels.switch }} found its uplink, or the way beyond it, slow.
          description: See "mpiacct nettest -a". Test again with "mpiacct-watch --switch={{ $labels.switch }}".

      - alert: MpiacctSlowNode
        expr: mpiacct_nettest_slow_node_info
        labels: {severity: warning}
        annotations:
          summary: The last network test on {{ $labels.node }} found it slower than the other nodes.
          description: See "mpiacct nettest -a -N {{ $labels.node }}".

      - alert: MpiacctNetworkSlower
        expr: max by (cluster, test) (mpiacct_nettest_slowdown_ratio) > 2
        labels: {severity: warning}
        annotations:
          summary: '{{ $labels.test }} is {{ $value | printf "%.1f" }} times worse than usual.'
          description: mpiacct_nettest_slowdown_ratio tells between which switches.

      - alert: MpiacctNetworkUntested
        expr: time() - max by (cluster) (mpiacct_nettest_last_time_seconds) > 2 * 86400
        labels: {severity: info}
        annotations:
          summary: No network test has been recorded for two days.
          description: See "journalctl -u mpiacct-watch". A cluster without idle nodes is not tested.

  - name: mpiacct-accounting
    rules:
      - alert: MpiacctDown
        expr: up{job="mpiacct"} == 0
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: mpiacctd does not answer at {{ $labels.instance }}.
          description: The nodes keep their bundles until their outboxes are full.

      - alert: MpiacctNotStoring
        expr: increase(mpiacct_commit_failures_total[5m]) > 0
        for: 10m
        labels: {severity: critical}
        annotations:
          summary: mpiacctd fails to store bundles.
          description: See "journalctl -u mpiacctd", and the room on the database's disk.

      - alert: MpiacctNodesSilent
        expr: mpiacct_silent_nodes > 0
        for: 30m
        labels: {severity: warning}
        annotations:
          summary: '{{ $value }} node(s) ran monitored steps and have delivered nothing since.'
          description: mpiacct_silent_node_info names them. Run "mpiacct doctor" there.

      - alert: MpiacctBundlesDropped
        expr: mpiacct_dropped_bundles > 0
        labels: {severity: warning}
        annotations:
          summary: Full outboxes have dropped {{ $value }} bundle(s).
          description: mpiacct_node_dropped_bundles names the nodes. Raise OutboxSize, and remove SpoolDir/lost there.

      - alert: MpiacctBundlesMissing
        expr: mpiacct_missing_bundles{cause="other"} > 0
        for: 2h
        labels: {severity: info}
        annotations:
          summary: '{{ $value }} bundle(s) of jobs that ended in the last day have not come.'
          description: '"mpiacct -a -o JobID,Data,Reason" shows the jobs.'

      - alert: MpiacctBundlesRefused
        expr: increase(mpiacct_uploads_total{outcome="refused"}[1h]) > 0
        labels: {severity: warning}
        annotations:
          summary: mpiacctd has refused bundles.
          description: See "journalctl -u mpiacctd". The nodes keep them in SpoolDir/refused.

      - alert: MpiacctMeasuredShareFell
        expr: mpiacct_measured_ratio < 0.5 * (avg_over_time(mpiacct_measured_ratio[7d]) > 0.2)
        for: 6h
        labels: {severity: info}
        annotations:
          summary: Only {{ $value | humanizePercentage }} of the node time in {{ $labels.partition }} has MPI data.
          description: '"mpiacct site --by library" lists the MPIs that are not counted.'

      - alert: MpiacctEndsUnchecked
        expr: increase(mpiacct_end_check_failures_total[10m]) > 0
        for: 1h
        labels: {severity: warning}
        annotations:
          summary: mpiacctd cannot ask Slurm for the ends of jobs, so those whose first node dies stay RUNNING.
          description: See "journalctl -u mpiacctd".
