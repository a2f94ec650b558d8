import { probeFailed } from '../../../src/dns/rules/probe-failed.js'
import { testDnsRule } from './test-dns-rule.js'

testDnsRule(
  probeFailed,
  [
    'None of 5 TLS handshakes for api.internal.prod.example.com through api-prod.elb.us-east-1.amazonaws.com succeeded: timed out',
  ],
  {
    'an unhealthy balancer is not probed': [
      '{ handshake: timed out, balancer: { failing: true } }',
    ],
  },
)
