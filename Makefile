# Every target does its own set-up, on a machine with only Go, make and git.

export PATH := $(CURDIR)/bin:$(PATH):$(CURDIR)/bin/python/bin
# One set of build flags, so that every target and test shares one build cache.
export CGO_ENABLED ?= 0
export GOFLAGS := $(shell go env GOFLAGS) -trimpath
export RAPID_SEED ?= 1
export RAPID_NOFAILFILE ?= true

INSTALL := GOBIN="$(CURDIR)/bin" go install

# Real servers that tests start on loopback. They stay out of go.mod.
SERVERS := bin/nats-server bin/litewitness bin/witnessctl

.PHONY: bench-tip mcp-client mcp-conformance bench build solver demo test lint bless clean race dist

build:
	go build -o bin/ ./cmd/...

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

# Apart from lint, since its tools do not come through Go.
.PHONY: lint-python mutants fuzz
lint-python:
	@sh .ci/python
	ruff format --no-cache --check internal/dev/reader
	ruff check --no-cache internal/dev/reader
	mypy --strict --cache-dir /dev/null internal/dev/reader/reader.py

# The types of the report's script. It needs Node.js.
.PHONY: lint-script
lint-script:
	npx --yes --package typescript@5.9.3 tsc --project kernel/report/assets

# The VS Code extension, checked and packaged as dist/oath.vsix. It needs Node.js and npm.
.PHONY: vscode lint-lua
vscode:
	mkdir -p bin/vscode dist
	cp editors/vscode/* LICENSE.txt bin/vscode/
	cd bin/vscode && npm install --no-package-lock --no-audit --no-fund --ignore-scripts
	cd bin/vscode && npx tsc && node --test grammar.test.js && npx vsce package --out ../../dist/oath.vsix

lint-lua: bin/neovim
	VIMRUNTIME="$(CURDIR)/bin/neovim/share/nvim/runtime" bin/neovim/bin/lua-language-server --check editors/neovim --logpath bin/neovim/log

# MUTANTS holds flags, such as "-run ENV-" or "-shares 12 -turn 3".
mutants: solver
	go run ./internal/dev/mutants $(MUTANTS)

# FUZZ picks targets, such as "journal" or "o1 FuzzDecode".
FUZZTIME ?= 2m
fuzz:
	@sh .ci/fuzz $(FUZZTIME) '$(FUZZ)'

# BENCH holds flags, such as "-parts put,mutate". OATH_REFERENCE adds the ratios.
bench: solver
	go run ./internal/dev/bench $(BENCH)

# The official TypeScript client against oath serve. It needs Node.js and npm.
mcp-client: build
	npm install --prefix bin/mcp-client --no-package-lock --no-audit --no-fund @modelcontextprotocol/sdk@1.32.3 tsx@4
	cp kernel/mcp/testdata/client.mts bin/mcp-client/
	bin/mcp-client/node_modules/.bin/tsx bin/mcp-client/client.mts

# The official conformance suite against a registry. It needs Node.js 22 and npm.
mcp-conformance:
	npm install --prefix bin/mcp-conformance --no-package-lock --no-audit --no-fund @modelcontextprotocol/conformance@0.2.0-alpha.12
	go test ./kernel/mcp -v -run OfficialConformanceSuite -conformance "$(CURDIR)/bin/mcp-conformance/node_modules/.bin/conformance"

# TIP holds flags, such as "-suites prod,false -j 2". A problem that stays open takes its whole timeout.
bench-tip: solver
	go run ./internal/dev/tipbench $(TIP)

# Generated Go against Go by hand, and against interpreters.
.PHONY: bench-go test-compile
bench-go: build
	cd internal/dev/gobench && oath compile workloads -o compiled --export $(WORKLOADS) && go run .
WORKLOADS := arithmetic,permitted,recode,common,summarise,interpret,run,sorted,distance

# The compiler against the evaluator, on many more generated programs than `make test` takes.
PROGRAMS ?= 10000
test-compile:
	go test ./kernel/compile -v -timeout 0 -run GeneratedPrograms -programs $(PROGRAMS)

# The only way that golden files change.
bless: solver $(SERVERS)
	OATH_BLESS=1 go test -timeout 30m ./...

# The packages that share memory or files between writers.
race: solver
	CGO_ENABLED=1 go test -race -timeout 60m ./journal/... ./kernel/... ./smt/z3 ./smt/cache ./gen

# Packages for Linux, macOS and Windows, in dist/.
dist:
	go run ./internal/dev/dist

clean:
	rm -rf bin dist

bin/staticcheck:
	$(INSTALL) honnef.co/go/tools/cmd/staticcheck@v0.8.2

# Debian's Neovim is too old for vim.lsp.config.
bin/neovim:
	micromamba create -y -q -p "$(CURDIR)/$@" -c conda-forge nvim=0.12.2 lua-language-server=3.17.1
	ln -sf neovim/bin/nvim bin/nvim

bin/nats-server:
	$(INSTALL) github.com/nats-io/nats-server/v2@v2.15.3

bin/litewitness bin/witnessctl:
	$(INSTALL) filippo.io/torchwood/cmd/$(@F)@v0.6.1
