# The wasm-bindgen package and the playground. One build of the module serves the site, the package and the tests.
.PHONY: build-www run-www dist-npm lint-www test-www bench-www

build: build-www
run: run-www
lint: lint-www
test: test-www
bench: bench-www

WWW_MODULES := www/node_modules/.package-lock.json
WWW_PACKAGE := www/pkg/node.js

$(WWW_MODULES): www/package-lock.json
	cd www && npm ci --no-audit --no-fund

$(WWW_PACKAGE): .cargo/config.toml Cargo.toml Cargo.lock www/Cargo.toml www/README.md www/npm/node.js $(shell find src www/src -type f)
	rm -rf www/pkg
	$(WITH) wasm wasm-pack -- wasm-pack --log-level error build www --mode no-install --no-opt --profile web \
		--target web --out-name leeway -- --locked
	cd www/pkg && npm pkg set name=kube-leeway 'files[]=node.js' 'sideEffects[]=./node.js' \
		'exports[.].types=./leeway.d.ts' 'exports[.].node=./node.js' 'exports[.].default=./leeway.js' \
		'exports[./leeway_bg.wasm]=./leeway_bg.wasm'
	cp LICENSE www/npm/node.js www/pkg/

build-www: $(WWW_MODULES) $(WWW_PACKAGE)
	cd www && npx vite build

run-www: build
	cd www && npx vite preview

dist-npm: $(WWW_PACKAGE) ## The packed npm package, in dist/
	mkdir -p dist && rm -f dist/kube-leeway-*.tgz
	cd www/pkg && npm pack --silent --pack-destination ../../dist

lint-www: $(WWW_MODULES) $(WWW_PACKAGE)
	cd www && npx prettier --check --log-level warn . && npx oxlint --deny-warnings && npx tsc

test-www: build-www dist-npm
	WASM_BINDGEN_TEST_TIMEOUT=120 WASM_BINDGEN_TEST_DRIVER_TIMEOUT=60 $(WITH) wasm wasm-pack chromium -- \
		wasm-pack --log-level error test --headless --chrome --mode no-install www --profile web --locked
	cd www && $(WITH) chromium -- npx playwright test --project test

bench-www: build-www
	cd www && $(WITH) chromium -- npx playwright test --project bench --reporter dot --workers 1
