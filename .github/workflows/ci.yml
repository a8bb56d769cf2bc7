name: CI

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    # Debian has Chromium as a plain package. Ubuntu's is a snap, which cannot start a native host.
    container:
      image: python:${{ matrix.python }}-trixie
      options: --init --shm-size=2g
    timeout-minutes: 45
    strategy:
      fail-fast: false
      matrix:
        python: ["3.11", "3.13"]
    steps:
      - uses: actions/checkout@v4
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - run: .ci/run
      - run: scripts/package-extension
      - uses: actions/upload-artifact@v4
        if: matrix.python == '3.11'
        with:
          name: extension
          path: dist/pie-*.zip
