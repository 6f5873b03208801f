# Every target installs the tools that it needs; scripts/with says how.
WITH := $(CURDIR)/scripts/with

.PHONY: build run test lint test-native bench bench-native dist docs fuzz

build: ## dist/leeway-policy.wasm and the static site dist/www/

run: ## Serve the playground on 127.0.0.1

test: lint test-native ## Every lint and every test

lint:
	cargo fmt --all --check
	cargo clippy --locked --workspace --all-targets -- --deny warnings

test-native:
	cargo test --locked

HOST = $(shell rustc --print host-tuple)
dist: build dist-npm ## The release files and their checksums, in dist/release/
	cargo build --locked --release
	rm -rf dist/release dist/leeway && mkdir -p dist/release dist/leeway/completions
	cp target/release/leeway LICENSE dist/leeway && ln -s leeway dist/leeway/kubectl-leeway
	for shell in bash zsh fish; do dist/leeway/leeway completions $$shell > dist/leeway/completions/leeway.$$shell; done
	tar -C dist -czf dist/release/leeway-$(HOST).tar.gz leeway
	tar -C dist -czf dist/release/leeway-playground.tar.gz www
	cp dist/leeway-policy.wasm dist/*.tgz dist/release
	cd dist/release && sha256sum * > SHA256SUMS

bench: bench-native ## Every benchmark, beside its peer; SECTIONS="peers requests" picks some of the native ones

bench-native:
	cargo build --locked --release
	LEEWAY=$(CURDIR)/target/release/leeway $(WITH) peers -- cargo bench --locked --bench speed -- $(SECTIONS)

docs: ## Make docs/rules.md again from the rules
	LEEWAY_BLESS=1 cargo test --locked --test engine the_reference_is_made_from_the_rules

SECONDS ?= 600
fuzz: ## Run each fuzz target for SECONDS
	$(WITH) peers -- fuzz/seed
	for target in reader patch admission simulations; do \
	  $(WITH) fuzz -- cargo fuzz run --sanitizer none $$target -- -dict=fuzz/words -timeout=10 -max_total_time=$(SECONDS) || exit; \
	done

include $(wildcard policies/*.mk www/*.mk tests/*/*.mk)
