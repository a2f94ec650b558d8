# What `fairlead probe --format json` reports under "endpoint".
name: api.example.com
controlPlaneAddresses: [10.0.1.10, 10.0.2.10]
addresses:
  - address: 10.0.1.10
    readyz: { status: 200, failing: [] }
  - address: 10.0.2.10
    readyz: { status: 200, failing: [] }
