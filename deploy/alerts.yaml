# Example Prometheus rules. Change the address in the first one to your --public-url.
groups:
  - name: workloads
    rules:
      # The metric is from kube-state-metrics.
      - alert: PodFitsNoNode
        expr: kube_pod_status_unschedulable == 1
        for: 10m
        annotations:
          summary: '{{ $labels.namespace }}/{{ $labels.pod }} fits no node.'
          explanation: 'https://whyhere.example.com/go/{{ $labels.namespace }}/{{ $labels.pod }}?cluster={{ $labels.cluster | urlquery }}'

  - name: whyhere
    rules:
      - alert: WhyhereArchiveAway
        expr: min(whyhere_archive_up) == 0
        for: 2m
        annotations:
          summary: whyhere cannot read its archive, so no link opens.
      # A quiet watch is renewed every 25 seconds. A kind that the cluster does not serve has no age.
      - alert: WhyhereSourceStale
        expr: min by (cluster, resource) (whyhere_source_sync_age_seconds) > 300
        for: 5m
        annotations:
          summary: 'whyhere is not seeing {{ $labels.resource }} of {{ $labels.cluster }}. Its Sources page says why.'
      - alert: WhyhereNotIngesting
        expr: max by (cluster) (whyhere_ingest_leader) == 0
        for: 2m
        annotations:
          summary: 'No replica of whyhere watches {{ $labels.cluster }}.'
      - alert: WhyhereIngestLagging
        expr: min_over_time(whyhere_ingest_lag_seconds[10m]) > 60 and changes(whyhere_ingest_lag_seconds[10m]) > 1
        annotations:
          summary: 'Decisions of {{ $labels.cluster }} are archived over a minute late.'
      - alert: WhyhereRejectsRecords
        expr: sum by (cluster) (increase(whyhere_rejected_records_total{cluster!=""}[15m])) > 0
        annotations:
          summary: 'whyhere cannot read some records of {{ $labels.cluster }}. The scheduler may have been upgraded.'
