name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  checks:
    runs-on: ubuntu-latest
    timeout-minutes: 40
    strategy:
      fail-fast: false
      matrix:
        include:
          - name: tests
            run: make lint test demo test-install
          - name: images
            # TIRA's client wants a branch, and a pull request is checked out without one.
            run: |
              git switch -C ci
              make images test-images
              make submit-check SYSTEM=verify
              make submit-check SYSTEM=style
    name: ${{ matrix.name }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - run: ${{ matrix.run }}
