.PHONY: test-cluster run-cluster

test: test-cluster

test-cluster: ## The tests that need a real control plane
	cargo build --locked
	LEEWAY=$(abspath $(or $(CARGO_TARGET_DIR),target))/debug/leeway \
		$(WITH) kubernetes opa -- cargo test --locked --package leeway-test-cluster

run-cluster: ## Keep a real control plane running on 127.0.0.1, to try things by hand
	$(WITH) kubernetes -- cargo run --locked --package leeway-test-cluster --example up
