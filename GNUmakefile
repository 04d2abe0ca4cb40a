TF ?= terraform
TESTARGS ?=
RUN := node --import=tsx
BIN := node_modules/.bin
PACKAGES := node_modules/.package-lock.json

.PHONY: mirror check lint types test testacc demo cluster-up cluster-down format

# The provider, as a filesystem mirror in dist/mirror.
mirror: $(PACKAGES)
	@$(RUN) scripts/mirror.ts dist/mirror

# Everything that CI runs.
check: lint types test testacc

lint: $(PACKAGES)
	$(BIN)/eslint .
	$(BIN)/prettier --check --log-level warn .

types: $(PACKAGES)
	$(BIN)/tsc

test: $(PACKAGES)
	$(BIN)/ava $(TESTARGS)

testacc: $(PACKAGES)
	TF=$(TF) $(RUN) acceptance/run.ts $(TESTARGS)

demo: $(PACKAGES)
	@TF=$(TF) exec $(RUN) acceptance/demo.ts

cluster-up: $(PACKAGES)
	@$(RUN) acceptance/cluster/main.ts up

cluster-down: $(PACKAGES)
	@$(RUN) acceptance/cluster/main.ts down

format: $(PACKAGES)
	$(BIN)/prettier --write --log-level warn .

$(PACKAGES): package-lock.json
	@npm ci --ignore-scripts --no-audit --no-fund --loglevel=error >&2
	@touch $@
