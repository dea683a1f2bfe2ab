# Builds and tests the wheels, and keeps them with the run. It publishes nothing.
name: Release
on:
  push:
    tags: ["v*"]
  workflow_dispatch:
permissions:
  contents: read
jobs:
  wheels:
    # The builder's glibc and libstdc++ are the oldest that a wheel accepts.
    runs-on: ubuntu-22.04
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
      - uses: actions/setup-python@v5
        with:
          python-version: |
            3.10
            3.11
            3.12
      - name: Build, and try each wheel
        run: |
          for version in 3.10 3.11 3.12; do
            trial="$RUNNER_TEMP/$version"
            "python$version" -m venv "$trial"
            "$trial/bin/pip" wheel --no-deps --wheel-dir dist .
            "$trial/bin/pip" install --no-index --find-links dist namekeep
            "$trial/bin/namekeep" fix examples/duplicate_names.onnx -o "$trial/fixed.onnx"
          done
          tests/python/run dist/*-abi3-*.whl
      - uses: actions/upload-artifact@v4
        with:
          name: wheels
          path: dist/*.whl
