.PHONY: bench-serve

bench: bench-serve

bench-serve: ## Load `leeway serve` through 64 connections, while it watches a real control plane
	cargo build --locked --release
	LEEWAY=$(abspath $(or $(CARGO_TARGET_DIR),target))/release/leeway \
		$(WITH) kubernetes -- cargo bench --locked --package leeway-test-cluster --bench serve
