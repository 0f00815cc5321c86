name: Tests

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    # Not `latest`: from 25.04, the host also has a profile that restricts bubblewrap's children.
    runs-on: ubuntu-24.04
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
      # The host's AppArmor denies namespaces to ordinary users, even in a privileged container.
      # The setting is the host's, which is thrown away after this job.
      - run: echo 0 > /proc/sys/kernel/apparmor_restrict_unprivileged_userns
      - run: .ci/run
