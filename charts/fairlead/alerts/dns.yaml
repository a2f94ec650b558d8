# Only the leader exports most of these, so each takes the maximum over the pods.
groups:
  - name: fairlead-dns
    rules:
      - alert: FairleadRecordNotAlias
        expr: max by (name) (fairlead_dns_record_is_alias) == 0 and on () max(fairlead_dns_enforcing) == 1
        for: 5m
        labels: { severity: critical }
        annotations:
          summary: '{{ $labels.name }} is not an alias to the load balancer.'
          runbook: docs/runbook.md#fairleadrecordnotalias

      - alert: FairleadNoHealthyTarget
        expr: max by (load_balancer) (fairlead_dns_healthy_targets) == 0
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: The API's load balancer {{ $labels.load_balancer }} has no healthy target.
          runbook: docs/runbook.md#fairleadnohealthytarget

      - alert: FairleadMoveBlocked
        expr: max(fairlead_dns_findings{rule="dns/move-blocked"}) > 0
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: The alias cannot follow a newer load balancer. Do not prune the old one.
          runbook: docs/runbook.md#fairleadmoveblocked

      - alert: FairleadDnsControllerPaused
        expr: >-
          max(fairlead_dns_controller_paused) == 1
          or max(fairlead_dns_findings{rule="dns/controller-stopped"}) > 0
        for: 10m
        labels: { severity: critical }
        annotations:
          summary: dns-controller has been stopped for 10 minutes, so its other records go stale.
          runbook: docs/runbook.md#fairleaddnscontrollerpaused

      - alert: FairleadMirrorPodMissing
        expr: max(fairlead_dns_findings{rule="dns/mirror-pod-missing"}) > 0
        for: 2m
        labels: { severity: warning }
        annotations:
          summary: A control-plane node has no API-server pod, so a rolling update will stall.
          runbook: docs/runbook.md#fairleadmirrorpodmissing

      - alert: FairleadSyncStale
        expr: >-
          time() - max(fairlead_dns_last_sync_timestamp_seconds) > 600
          or absent(fairlead_dns_last_sync_timestamp_seconds)
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: No sidecar completes a sync, so nothing would repair the name.
          runbook: docs/runbook.md#fairleadsyncstale
