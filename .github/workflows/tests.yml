name: Tests

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    # Debian, because `.ci/run` installs its Chromium and bubblewrap. Privileged, because
    # confinement needs namespaces, which a container is denied by default.
    container:
      image: python:3.11-bookworm
      options: --privileged --init
    timeout-minutes: 45
    env:
      TORCH_INDEX: https://download.pytorch.org/whl/cpu
    steps:
      - uses: actions/checkout@v4
      - run: git config --global --add safe.directory '*'
      - run: .ci/run
