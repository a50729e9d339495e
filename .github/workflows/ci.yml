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
          - name: lowest versions
            run: make test-lowest
          - name: images
            # TIRA's client wants a branch, and a pull request is checked out without one.
            run: |
              git switch -C ci
              make images test-images test-thorough
              make submit-check SYSTEM=verify
              make submit-check SYSTEM=style
    name: ${{ matrix.name }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - run: ${{ matrix.run }}

  # The other tests need POSIX signals, resource limits or Docker.
  platforms:
    timeout-minutes: 40
    strategy:
      fail-fast: false
      matrix:
        os: [windows-latest, macos-latest, ubuntu-24.04-arm]
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - run: python -m pip install --constraint requirements-dev.lock --editable '.[dev]'
      - run: >-
          python -m pytest tests/pinned tests/documents/test_formats.py tests/documents/test_cleaning.py
          tests/common/test_python_docs.py tests/verify/test_estimator.py
      - run: |
          python -m zipfile -c verify.zip examples/verify
          pan-verify -i verify.zip -o out/verify
          pan-verify evaluate -i examples/verify -a out/verify
          pan-style -i examples/style -o out/style
          pan-style inspect examples/documents/three-voices.md --report out/report.html
          pan-verify train --recipe toy -i examples/verify -o out/toy
