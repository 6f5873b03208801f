# Every target installs the tools that it needs; scripts/with says how.
WITH := $(CURDIR)/scripts/with

.PHONY: build run test lint test-native bench

build: ## dist/leeway-policy.wasm and the static site dist/www/

run: ## Serve the playground on 127.0.0.1

test: lint test-native ## Every lint and every test

lint:
	cargo fmt --all --check
	cargo clippy --locked --workspace --all-targets -- --deny warnings

test-native:
	cargo test --locked

include $(wildcard policies/*.mk www/*.mk tests/*/*.mk)
