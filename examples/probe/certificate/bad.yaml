# What `fairlead probe --format json` reports under "endpoint".
name: api.example.com
addresses:
  - address: 10.0.0.5
    readyz: { status: 200, failing: [] }
    certificate:
      coversName: false
      names: [kubernetes.default.svc]
      expires: '2030-01-01T00:00:00Z'
