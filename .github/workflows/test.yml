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

  macos:
    runs-on: macos-15
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-node@v6
        with:
          node-version: 20
      - name: Install and build
        run: npm ci
      - name: Test the sandbox
        run: >-
          npx vitest run test/sandbox/srt.slow.test.ts test/sandbox/hosts.test.ts
          test/run/sandbox-policy.slow.test.ts test/run/cli-data.slow.test.ts
