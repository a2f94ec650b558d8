# What `fairlead probe --format json` reports under "endpoint".
name: api.example.com
addresses:
  - address: 10.0.0.5
    readyz: { status: 200, failing: [] }
    certificate:
      coversName: true
      names: [kubernetes.default.svc, api.example.com]
      expires: '2030-01-01T00:00:00Z'
