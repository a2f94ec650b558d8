name: CI

on:
  push:
    branches: [main]
  pull_request:
  workflow_call:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    strategy:
      fail-fast: false
      matrix:
        node: [20, 24]
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-node@v4
        with:
          node-version: ${{ matrix.node }}
          cache: npm
      # npm test installs kube-apiserver, etcd, kubectl and helm with it.
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      # The hairpin tests make network namespaces, which needs root.
      - run: sudo --preserve-env env "PATH=$PATH" .ci/run
