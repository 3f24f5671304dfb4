name: oath
on: [push, pull_request]
permissions:
  contents: read
jobs:
  proofs:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-go@v6
        with:
          go-version: stable
      # Pin a version here: --check compares with what that version writes.
      - run: go install github.com/oath/oath/cmd/oath@latest
      - run: oath solver install
      - run: oath test --frozen rules
      - run: oath compile rules -o rules --check
      - run: go test ./...
