name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  linux:
    runs-on: ubuntu-latest
    container: python:3.11-bookworm # Debian, for its Chromium package
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0 # a test installs from this repository by its git URL
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
          micromamba-binary-path: /usr/local/bin/micromamba
      - run: git config --global --add safe.directory '*'
      - run: bash .ci/run

  others:
    strategy:
      fail-fast: false
      matrix:
        include:
          - os: macos-latest
            test: python3 -m venv .uv && .uv/bin/pip install -q uv && .uv/bin/uv run pytest -n auto
          - os: windows-latest
            test: py -m venv .uv; .uv\Scripts\pip install -q uv; .uv\Scripts\uv run pytest -n auto
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - run: ${{ matrix.test }}
