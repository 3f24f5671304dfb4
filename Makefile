# Every target does its own set-up, on a machine with only Go, make and git.

export PATH := $(CURDIR)/bin:$(PATH)
export RAPID_SEED ?= 1
export RAPID_NOFAILFILE ?= true

INSTALL := GOBIN="$(CURDIR)/bin" go install

# Real servers that tests start on loopback. They stay out of go.mod.
SERVERS := bin/nats-server bin/litewitness bin/witnessctl

.PHONY: bench build solver demo test lint bless clean

build:
	CGO_ENABLED=0 go build -o bin/ ./cmd/...

solver: build
	@sh .ci/solver

demo: solver
	@sh docs/demo/run

test: solver $(SERVERS)
	go test -timeout 30m ./...

lint: bin/staticcheck
	@unformatted=$$(gofmt -l .); [ -z "$$unformatted" ] || { echo "not formatted:" $$unformatted; exit 1; }
	go vet ./...
	bin/staticcheck ./...

# BENCH holds flags, such as "-parts put,mutate". OATH_REFERENCE adds the ratios.
bench: solver
	go run ./internal/bench $(BENCH)

# The only way that golden files change.
bless: solver $(SERVERS)
	OATH_BLESS=1 go test -timeout 30m ./...

clean:
	rm -rf bin dist

bin/staticcheck:
	$(INSTALL) honnef.co/go/tools/cmd/staticcheck@v0.8.2

bin/nats-server:
	$(INSTALL) github.com/nats-io/nats-server/v2@v2.15.3

bin/litewitness bin/witnessctl:
	$(INSTALL) filippo.io/torchwood/cmd/$(@F)@v0.6.1
