# Runs .ci/run on every pull request. There is no GPU and no nvcc here, so lessons run on the simulator.
name: Test
on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

concurrency:
  group: test-${{ github.ref }}
  cancel-in-progress: true

jobs:
  test:
    runs-on: ubuntu-24.04
    # Debian, because Ubuntu's Chromium is a snap. --init reaps what the tests of time limits kill.
    container:
      image: debian:12
      options: --init --shm-size=1g
    timeout-minutes: 60
    steps:
      - run: apt-get update && apt-get install --no-install-recommends -y ca-certificates git zstd
      - uses: actions/checkout@v5
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      # Keyed by content inside, so any earlier copy is safe to start from.
      - uses: actions/cache@v5
        with:
          path: ~/.cache/cuda-workbook
          key: ci-${{ github.sha }}
          restore-keys: ci-
      - run: .ci/run
