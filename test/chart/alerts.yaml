# For `promtool test rules`. A sample is taken each minute, and time starts at 0.
rule_files: ['../../charts/fairlead/alerts/*.yaml']
tests:
  - name: a healthy day, with a short cycle, standing advice and a follower that never synced
    interval: 1m
    input_series:
      - series: up{job="fairlead"}
        values: 1x200
      - series: fairlead_certificate_expiry_timestamp_seconds{certificate="serving"}
        values: 2592000x200
      - series: fairlead_dns_enforcing
        values: 1x200
      - series: fairlead_dns_record_is_alias{name="api"}
        values: 1x170 0x2 1x26
      - series: fairlead_dns_controller_paused
        values: 0x170 1x2 0x26
      - series: fairlead_dns_healthy_targets{load_balancer="api-1"}
        values: 3x200
      - series: fairlead_dns_last_sync_timestamp_seconds{pod="leader"}
        values: 0+60x200
      - series: fairlead_dns_last_sync_timestamp_seconds{pod="follower"}
        values: 0x200
      - series: fairlead_audit_findings{rule="lb/hairpin", severity="warning"}
        values: 1x200
      - series: fairlead_audit_last_success_timestamp_seconds
        values: 0+60x200
    promql_expr_test:
      - eval_time: 173m
        expr: count by (alertname) (ALERTS{alertstate="firing"})
        exp_samples: []
      - eval_time: 200m
        expr: count by (alertname) (ALERTS{alertstate="firing"})
        exp_samples: []

  - name: in audit mode the record is not meant to be an alias
    interval: 1m
    input_series:
      - series: fairlead_dns_enforcing
        values: 0x20
      - series: fairlead_dns_record_is_alias{name="api"}
        values: 0x20
    promql_expr_test:
      - eval_time: 20m
        expr: count by (alertname) (ALERTS{alertstate="firing", alertname=~"FairleadRecordNotAlias"})
        exp_samples: []

  - name: a bad night
    interval: 1m
    input_series:
      - series: up{job="fairlead"}
        values: 0x200
      - series: fairlead_certificate_expiry_timestamp_seconds{certificate="serving"}
        values: 86400x200
      - series: fairlead_admission_rule_failures_total{rule="kops/equal-names"}
        values: _x190 1x10
      - series: fairlead_dns_enforcing
        values: 1x200
      - series: fairlead_dns_record_is_alias{name="api"}
        values: 0x200
      - series: fairlead_dns_controller_paused
        values: 1x200
      - series: fairlead_dns_healthy_targets{load_balancer="api-1"}
        values: 0x200
      - series: fairlead_dns_findings{rule="dns/move-blocked", severity="error"}
        values: 1x200
      - series: fairlead_dns_findings{rule="dns/mirror-pod-missing", severity="error"}
        values: 1x200
      - series: fairlead_dns_last_sync_timestamp_seconds
        values: 60x200
      - series: fairlead_audit_findings{rule="tunnel/pending", severity="warning"}
        values: 1x200
      - series: fairlead_audit_last_success_timestamp_seconds
        values: 60x200
    promql_expr_test:
      - eval_time: 200m
        expr: count by (alertname) (ALERTS{alertstate="firing"})
        exp_samples:
          - { labels: '{alertname="FairleadDown"}', value: 1 }
          - { labels: '{alertname="FairleadCertificateExpiring"}', value: 1 }
          - { labels: '{alertname="FairleadRuleFailing"}', value: 1 }
          - { labels: '{alertname="FairleadRecordNotAlias"}', value: 1 }
          - { labels: '{alertname="FairleadNoHealthyTarget"}', value: 1 }
          - { labels: '{alertname="FairleadMoveBlocked"}', value: 1 }
          - { labels: '{alertname="FairleadDnsControllerPaused"}', value: 1 }
          - { labels: '{alertname="FairleadMirrorPodMissing"}', value: 1 }
          - { labels: '{alertname="FairleadSyncStale"}', value: 1 }
          - { labels: '{alertname="FairleadAuditFindings"}', value: 1 }
          - { labels: '{alertname="FairleadAuditStale"}', value: 1 }

  - name: someone else has stopped dns-controller
    interval: 1m
    input_series:
      - series: fairlead_dns_controller_paused
        values: 0x20
      - series: fairlead_dns_findings{rule="dns/controller-stopped", severity="error"}
        values: 1x20
    promql_expr_test:
      - eval_time: 20m
        expr: count by (alertname) (ALERTS{alertstate="firing", alertname=~"FairleadDnsControllerPaused"})
        exp_samples:
          - { labels: '{alertname="FairleadDnsControllerPaused"}', value: 1 }

  - name: nothing is scraped
    interval: 1m
    input_series:
      - series: up{job="other"}
        values: 1x70
    promql_expr_test:
      - eval_time: 70m
        expr: count by (alertname) (ALERTS{alertstate="firing"})
        exp_samples:
          - { labels: '{alertname="FairleadDown"}', value: 1 }
          - { labels: '{alertname="FairleadSyncStale"}', value: 1 }
          - { labels: '{alertname="FairleadAuditStale"}', value: 1 }
