POLICY := dist/leeway-policy.wasm

.PHONY: policy test-policy bench-policy

build: policy
test: test-policy
bench: bench-policy

policy: ## dist/leeway-policy.wasm
	$(WITH) wasm -- cargo build --locked --package leeway-policy --target wasm32-unknown-unknown --profile policy
	mkdir -p dist
	cp target/wasm/wasm32-unknown-unknown/policy/leeway_policy.wasm $(POLICY)

test-policy: policy
	cargo test --locked --package leeway-wapc-tests

bench-policy: policy
	cargo run --quiet --locked --profile host --package leeway-wapc-tests --example bench
