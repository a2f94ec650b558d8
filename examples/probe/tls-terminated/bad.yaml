# What `fairlead probe --format json` reports under "endpoint".
name: api.example.com
addresses:
  - address: 10.0.0.5
    readyz: { status: 200, failing: [] }
    clientCertificates: { verdict: lost, evidence: the server never asks for one }
