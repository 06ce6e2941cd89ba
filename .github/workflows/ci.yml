name: CI
on:
  push:
    branches: [main]
  pull_request:
permissions:
  contents: read
jobs:
  check:
    runs-on: ubuntu-latest
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
      - uses: actions/setup-python@v6
        with:
          python-version-file: .python-version
      - uses: actions/setup-node@v6
        with:
          node-version-file: internal/web/package.json
      - uses: actions/cache@v5
        with:
          path: ~/.cache/sayso/models
          key: models-${{ hashFiles('internal/hub/*.go') }}
      - run: .ci/run
