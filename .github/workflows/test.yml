name: Test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  linux:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-node@v6
        with:
          node-version: 20
      # Ubuntu 24.04 restricts the user namespaces that the sandbox and the tests of real CLIs need.
      - name: Allow user namespaces
        run: sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
      - name: Lint, check types, and run both tiers of tests
        run: bash .ci/run
        env:
          # The samples in ../shared are not part of this repository, so their tests are skipped here.
          OVERCLAIM_NO_SAMPLES: "1"
