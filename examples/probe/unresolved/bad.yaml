# What `fairlead probe --format json` reports under "endpoint".
name: api.example.com
unresolved: api.example.com is kOps's placeholder, 203.0.113.123
