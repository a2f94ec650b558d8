# What `fairlead probe --format json` reports under "endpoint".
name: api.example.com
controlPlaneAddresses: [10.0.1.10, 10.0.2.10]
addresses:
  - address: 10.0.0.5
    readyz: { status: 200, failing: [] }
