# What `fairlead probe --format json` reports under "endpoint".
name: api.example.com
localApiServer: 127.0.0.1:6443
addresses:
  - address: 10.0.0.5
    readyz: { status: 200, failing: [] }
    tries: { made: 12, timedOut: 0 }
