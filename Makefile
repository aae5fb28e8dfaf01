PREFIX ?= $(HOME)/.local

# The tag, or before the first one the commit's time and hash.
VERSION := $(shell git describe --tags 2>/dev/null || git log -1 --date=format:%Y%m%d%H%M%S --format=0.0.0-%cd-g%h 2>/dev/null)
LINK    := -s -w -X agent-hud/internal/binary.version=$(VERSION)

# Tests, linters and builds then share what they compile.
export GOFLAGS     := $(shell go env GOFLAGS) -trimpath
export CGO_ENABLED := 0
# The linter's cache holds paths, and under -trimpath would hand one checkout's findings to another.
export GOLANGCI_LINT_CACHE := $(CURDIR)/bin/lint-cache

CLAUDE_VERSION   := 2.1.358
GOLANGCI_VERSION := 2.12.2
MYPY_VERSION     := 2.3.0
PI_VERSIONS      := 1.11.0 0.85.1
TS_PACKAGES      := typescript@5.9.3 eslint@9.39.1 typescript-eslint@8.48.0 @types/node@22.19.1

# Each stamp is named after its version, so a new pin reinstalls the tool.
CLAUDE   := .tools/stamps/claude-$(CLAUDE_VERSION)
GOLANGCI := .tools/stamps/golangci-lint-$(GOLANGCI_VERSION)
CGC      := .tools/stamps/cgc
NODE     := .tools/stamps/node-22
OLDCLAUDE := .tools/stamps/oldclaude-2.1.240
CODEX    := .tools/stamps/codex-0.177.4
GEMINI   := .tools/stamps/gemini-0.72.0
OPENCODE := .tools/stamps/opencode-1.19.5
PI       := $(PI_VERSIONS:%=.tools/stamps/pi-%)
PEERS    := .tools/stamps/peers-1
TS       := .tools/stamps/typescript-1
RELEASER := .tools/stamps/goreleaser-2.11.2
MYPY     := .tools/stamps/mypy-$(MYPY_VERSION)
CMUX     := .tools/stamps/cmux-0.13.4
ACTIONS  := .tools/stamps/actionlint-1.7.12
ZELLIJ   := .tools/stamps/zellij-0.43.1
TMUXES   := .tools/stamps/tmux-3.2a .tools/stamps/tmux-3.6a

PROJECTS  := flask django httpx jinja2 rich rxjs zod query-core prosemirror-view mobx gin cobra bbolt ignore toml_edit serde_json tiny_http tar xml-rs
CORPUS    := .tools/stamps/corpus-1
CODEGRAPH := .tools/stamps/codegraph-1.6.1

WITH_NODE := PATH='$(CURDIR)/.tools/node/bin':"$$PATH"
NPM       := $(WITH_NODE) npm install --ignore-scripts --no-audit --no-fund --prefix

RELEASE := VERSION='$(VERSION:v%=%)' LINK='$(LINK)' .tools/goreleaser/bin/goreleaser release --snapshot --clean

E2E := E2E_BINARY='$(CURDIR)/bin/agent-hud' go test -tags e2e ./e2e
BENCH = $(E2E) -run '^$$' -bench '^Benchmark($(1))$$' -benchtime $(2) -timeout 20m

.PHONY: build share install dist dist-here picture test race kqueue fuzz lint e2e e2e-neo4j e2e-tools terminals bench bench-day bench-graph bench-callers bench-edits clean

build:
	go build -ldflags='$(LINK)' -o bin/ . ./cmd/agent-hud-hook

share:
	rm -rf bin/share
	go run -ldflags='$(LINK)' ./docs/man bin/share

install: build share
	mkdir -p "$(PREFIX)/bin" "$(PREFIX)/share"
	install bin/agent-hud bin/agent-hud-hook "$(PREFIX)/bin"
	cp -R bin/share/. "$(PREFIX)/share"
	mkdir -p "$(PREFIX)/share/doc/agent-hud"
	cp session/mask/LICENSE.gitleaks session/price/LICENSE.pi-ai hud/diff/LICENSE.chroma "$(PREFIX)/share/doc/agent-hud"

dist: share $(RELEASER)
	$(RELEASE)

# The packages for this machine alone, which take a quarter of the time.
dist-here: share $(RELEASER)
	sed "s/goos: .*/goos: [$$(go env GOOS)]/; s/goarch: .*/goarch: [$$(go env GOARCH)]/" .goreleaser.yaml | $(RELEASE) --config -

# Needs rsvg-convert. cgc's Python has the one library that the script uses.
picture: build $(CGC)
	.tools/cgc-locking/bin/python docs/picture.py bin/agent-hud docs

test:
	go test ./...

# The packages in which goroutines share state. All: make race RACED=./...
RACED := ./cgc/answer ./cgc/driver ./cgc/keeper ./cgc/mcp ./cmd/monitor ./feed ./fifo ./history/index ./host/hook ./internal/watch ./terminal/attach
race:
	CGO_ENABLED=1 go test -race $(RACED)

# On Linux, the tests of watching over fsnotify's code for macOS.
kqueue:
	internal/watch/kqueuetest/run.sh ./internal/watch ./cgc/project
	internal/watch/kqueuetest/run.sh ./cgc/keeper -run DanglingLink

# make test runs each fuzzer on its seeds, and on all that it has ever found.
fuzz:
	grep -ro '^func Fuzz[A-Za-z]*' --include='*_test.go' . | while IFS=': ' read -r file _ name; do \
		go test "$$(dirname "$$file")" -run '^$$' -fuzz "^$$name$$" -fuzztime $(or $(FOR),30s) || exit; done

lint: $(ACTIONS) $(GOLANGCI) $(MYPY) $(TS) $(firstword $(PI))
	.tools/bin/golangci-lint run --allow-parallel-runners ./...
	GOOS=darwin go vet ./...
	.tools/actionlint/bin/actionlint
	$(WITH_NODE) .tools/typescript/node_modules/.bin/tsc --strict
	$(WITH_NODE) .tools/typescript/node_modules/.bin/eslint .
	.tools/node/bin/ruff check
	.tools/mypy/bin/mypy

# One scenario: make e2e RUN=TestName
e2e: build dist-here e2e-tools
	CGO_ENABLED=1 go build -race -o bin/agent-hud-race .
	go build -o bin/fakecgc ./e2e/testdata/fakecgc
	$(E2E) ./e2e/conformance -count=1 -timeout 12m -parallel 3 -run '$(RUN)'

# The graph's tests that run on each backend, on Neo4j. They need Java 17 and Maven.
e2e-neo4j: build $(CGC)
	e2e/install-cgc.sh neo4j
	E2E_NEO4J=1 $(E2E) -count=1 -timeout 20m -parallel 1 -run 'TwoClients|NoAnswerIsEmpty|EachQuestion|SlowQuery|TwoMachines'

bench: build e2e-tools
	$(call BENCH,Hook|OldMachine|StatusLine|SessionsLine|Latency|Next,300x)
	$(call BENCH,Commands,51x)
	$(call BENCH,Keys,40x)
	$(call BENCH,Peers|FirstRead|SecondStatus|Pi,11x)
	$(call BENCH,Usage,5x)
	$(call BENCH,UsageMemory,1x)
	$(call BENCH,Idle|Memory|Crowd|BusyAgents,1x)
	$(call BENCH,Fresh|WaitShows,5x)
	go test ./cgc/project -run '^$$' -bench Scan -benchtime 11x
	go test ./workspace/snapshot -run '^$$' -bench . -benchtime 11x
	go test ./hud -run '^$$' -bench Diff
	go test ./hud -run '^$$' -bench Keys -benchtime 11x
	$(MAKE) bench-day bench-graph

# A shorter day, with other faults: make bench-day HOURS=4 E2E_SEED=2
bench-day: build $(CLAUDE)
	$(call BENCH,Day,$(or $(HOURS),8)x) -v

# Needs rg, and Rust with rust-analyzer.
bench-graph: bench-callers bench-edits

bench-edits: build $(CGC) $(CLAUDE) $(CODEGRAPH) $(CORPUS)-django
	$(call BENCH,Edits,$(or $(EDITS),200)x)

# One project: make bench-callers PROJECTS=flask
bench-callers: build $(CGC) $(CLAUDE) $(CODEGRAPH) $(PROJECTS:%=$(CORPUS)-%)
	$(E2E) -run '^$$' -bench '^BenchmarkCallers$$/^($(subst $() ,|,$(PROJECTS)))$$' -benchtime 1x -timeout 30m

clean:
	rm -rf bin .tools

e2e-tools: terminals $(CLAUDE) $(OLDCLAUDE) $(CGC) $(PI) $(CODEX) $(GEMINI) $(OPENCODE) $(CMUX) $(ZELLIJ) $(TMUXES) $(PEERS)

terminals:
	@for program in tmux kitty Xvfb; do command -v $$program >/dev/null || \
		{ echo "These tests need $$program: install it with your package manager." >&2; exit 1; }; done

$(ACTIONS) $(MYPY) $(RELEASER) $(ZELLIJ): .tools/stamps/%:
	micromamba create -q -y -p '$(CURDIR)/.tools/$(firstword $(subst -, ,$*))' -c conda-forge $(subst -,=,$*)
	mkdir -p $(@D) && touch $@

$(TMUXES): .tools/stamps/%:
	micromamba create -q -y -p '$(CURDIR)/.tools/$*' -c conda-forge $(subst -,=,$*)
	mkdir -p $(@D) && touch $@

# The package's own command is a Python script that only starts the program.
$(CMUX): $(MYPY)
	.tools/mypy/bin/python -m pip install -q --upgrade --no-deps --only-binary :all: --target .tools/cmux $(subst -,==,$(@F))
	touch $@

# The program is in a per-platform package; the wrapper's install script would only copy it.
$(CLAUDE): $(NODE)
	$(NPM) .tools/claude @anthropic-ai/claude-code@$(CLAUDE_VERSION)
	mkdir -p .tools/bin $(@D)
	cd .tools/bin && ln -sf ../claude/node_modules/@anthropic-ai/claude-code-linux-*/claude claude
	.tools/bin/claude --version | grep -F $(CLAUDE_VERSION)
	rm -f $(@D)/claude-* && touch $@

$(NODE):
	micromamba create -q -y -p '$(CURDIR)/.tools/node' -c conda-forge nodejs=22 ruff=0.14
	mkdir -p $(@D) && touch $@

.tools/stamps/pi-%: $(NODE)
	$(NPM) .tools/pi-$* @earendil-works/pi-coding-agent@$*
	touch $@

$(OLDCLAUDE): PACKAGE := @anthropic-ai/claude-code
$(CODEX): PACKAGE := @openai/codex
$(GEMINI): PACKAGE := @google/gemini-cli
$(OPENCODE): PACKAGE := opencode-ai
$(OLDCLAUDE) $(CODEX) $(GEMINI) $(OPENCODE): .tools/stamps/%: $(NODE)
	$(NPM) .tools/$(firstword $(subst -, ,$*)) $(PACKAGE)@$(lastword $(subst -, ,$*))
	touch $@

$(PEERS): $(NODE)
	$(NPM) .tools/peers ccusage@20.0.24 ccstatusline@2.2.30
	chmod +x .tools/peers/node_modules/@ccusage/*/bin/*
	touch $@

$(CODEGRAPH): $(NODE)
	$(NPM) .tools/codegraph @colbymchenry/$(subst -,@,$(@F))
	touch $@

$(CORPUS)-%: | $(CGC) $(TS)
	bash e2e/corpus/fetch.sh $*
	touch $@

$(TS): $(NODE)
	$(NPM) .tools/typescript $(TS_PACKAGES)
	touch $@

$(CGC): e2e/install-cgc.sh
	bash $<
	mkdir -p $(@D) && touch $@

# Compiling the linter takes minutes, so take conda-forge's build where micromamba is at hand.
$(GOLANGCI):
	mkdir -p .tools/bin $(@D)
	rm -f .tools/bin/golangci-lint
ifneq ($(shell command -v micromamba),)
	micromamba create -q -y -p '$(CURDIR)/.tools/golangci-lint' -c conda-forge golangci-lint=$(GOLANGCI_VERSION)
	ln -s ../golangci-lint/bin/golangci-lint .tools/bin/golangci-lint
else
	GOBIN='$(CURDIR)/.tools/bin' go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v$(GOLANGCI_VERSION)
endif
	rm -f $(@D)/golangci-lint-* && touch $@
