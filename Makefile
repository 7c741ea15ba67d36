GOLANGCI_VERSION := v2.15.0
GOLANGCI := .tools/golangci-lint-$(GOLANGCI_VERSION)/golangci-lint

.PHONY: build demo test bench lint release check-release

build:
	go build -o bin/copse-debug ./cmd/copse-debug

# make demo ARGS=--headed shows the game.
demo: build
	@sh tools/install-missing.sh browser
	bin/copse-debug demo $(ARGS)

# Two packages at a time: one fills the other's waits, and with more, browsers would miss their deadlines on two cores.
# The race detector would sleep for a second as each package ends.
# No result is cached, since Go cannot see that the browser or the built command has changed.
test:
	@sh tools/install-missing.sh browser node tmux cc packages
	CGO_ENABLED=1 GORACE=atexit_sleep_ms=0 go test -race -count 1 -p 2 -timeout 20m ./...

bench:
	@sh tools/install-missing.sh browser node packages
	go test -p 1 -run '^$$' -bench . -timeout 60m ./...

release:
	sh tools/release.sh $(VERSION)

check-release:
	sh tools/check-release.sh

lint: $(GOLANGCI)
	@sh tools/install-missing.sh node packages
	@unformatted=$$(gofmt -l $$(go list -f '{{.Dir}}/*.go' ./...)) && test -z "$$unformatted" || \
		{ echo "run gofmt -w on: $$unformatted"; exit 1; }
	go vet ./...
	GOOS=windows go vet ./...
	GOOS=darwin go vet ./...
	$(GOLANGCI) run
	npx biome ci
	npx tsc -p .

$(GOLANGCI):
	@echo "Installing golangci-lint $(GOLANGCI_VERSION) into .tools/"
	GOBIN="$(CURDIR)/$(@D)" go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$(GOLANGCI_VERSION)
