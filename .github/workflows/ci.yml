name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  ci:
    runs-on: ubuntu-latest
    # .ci/run installs its tools from Debian 12.
    container: rust:1.95.0-bookworm
    timeout-minutes: 40
    steps:
      - uses: actions/checkout@v4
        with:
          # `cargo install --git` cannot fetch from a shallow clone.
          fetch-depth: 0
      # The checkout belongs to the runner's user, and the container runs as root.
      - run: chown -R root .
      - run: bash .ci/run
