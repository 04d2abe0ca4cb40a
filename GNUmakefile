TF ?= terraform
TESTARGS ?=
CDK ?= cdktf
CRD ?= examples/cdk/queue-crd.yaml
RUN := node --import=tsx
BIN := node_modules/.bin
PACKAGES := node_modules/.package-lock.json

.PHONY: mirror dist release bindings docs docs-check check lint types test testacc soak judge demo bench cluster-up cluster-down format

# The provider, as a filesystem mirror in dist/mirror.
mirror: $(PACKAGES)
	@$(RUN) scripts/mirror.ts dist/mirror

# The whole package, with Node, helm and kustomize, in dist/release: for this machine, or for the platforms in WHOLE.
dist: $(PACKAGES)
	@$(RUN) scripts/dist.ts dist/release

# A provider registry and a network mirror as static files, in dist/site or SITE, signed with GPG_KEY. It takes WHOLE too.
release: $(PACKAGES)
	@$(RUN) scripts/release.ts

# Typed constructs for CDK=cdktf or CDK=cdktn, and for the files in CRD, in dist/bindings.
bindings: mirror
	@TF=$(TF) $(RUN) scripts/bindings.ts $(CDK) $(CRD)

# The reference pages, from the declarations and examples/.
docs: $(PACKAGES)
	@$(RUN) scripts/docs.ts write

docs-check: $(PACKAGES)
	@$(RUN) scripts/docs.ts check

# Everything that CI runs.
check: lint types docs-check test testacc

lint: $(PACKAGES)
	$(BIN)/eslint .
	$(BIN)/prettier --check --log-level warn .

types: $(PACKAGES)
	$(BIN)/tsgo

test: $(PACKAGES)
	$(BIN)/ava $(TESTARGS)

testacc: $(PACKAGES)
	TF=$(TF) $(RUN) acceptance/run.ts $(TESTARGS)

# The model-based test on new seeds. It takes MINUTES, SEED, KINDS and KEEP_GOING: see CONTRIBUTING.md.
soak: $(PACKAGES)
	@$(RUN) acceptance/model/soak.ts

# The judge, which holds releases to the real helm, on new seeds. It takes MINUTES and SEED.
judge: $(PACKAGES)
	@$(RUN) acceptance/judge/main.ts

demo: $(PACKAGES)
	@TF=$(TF) exec $(RUN) acceptance/demo.ts

# Bowline beside hashicorp/kubernetes. BENCHARGS picks the parts and the number of rounds.
bench: $(PACKAGES)
	@TF=$(TF) $(RUN) acceptance/bench/main.ts $(BENCHARGS)

cluster-up: $(PACKAGES)
	@$(RUN) test-cluster/main.ts up

cluster-down: $(PACKAGES)
	@$(RUN) test-cluster/main.ts down

format: $(PACKAGES)
	$(BIN)/prettier --write --log-level warn .

$(PACKAGES): package-lock.json
	@npm ci --ignore-scripts --no-audit --no-fund --loglevel=error >&2
	@touch $@
