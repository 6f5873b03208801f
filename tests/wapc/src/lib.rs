//! Runs dist/leeway-policy.wasm as Kubewarden's policy server does. `make policy` builds it.

#[path = "../../recorded/cases.rs"]
#[expect(clippy::unwrap_used, reason = "the recorded cases are part of the tests")]
mod cases;
mod cluster;

use std::error::Error;
use std::fs;
use std::path::{Path, PathBuf};

use leeway::Value;
use serde_json::json;
use wapc::WapcHost;
use wasmtime_provider::{WasmtimeEngineProviderBuilder, WasmtimeEngineProviderPre};

pub use cases::RECORDED;
pub use cluster::{answer, is_granted};

/// Whatever went wrong.
pub type Result<T> = std::result::Result<T, Box<dyn Error + Send + Sync>>;

/// The built module, from the project's root.
pub const MODULE: &str = "dist/leeway-policy.wasm";

/// A file of the project.
pub fn path(file: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(file)
}

/// Every recorded admission case.
pub fn recorded_cases() -> Result<Vec<Value>> {
    cases::family(&path("tests/cases"), "admit").into_iter().map(|case| Ok(serde_json::from_value(case)?)).collect()
}

/// What the host passes to `validate`.
pub fn payload(request: &Value, settings: &Value) -> Vec<u8> {
    json!({"request": request, "settings": settings}).to_string().into_bytes()
}

/// The module, compiled once.
pub struct Policy(WasmtimeEngineProviderPre);

impl Policy {
    /// Compiles [`MODULE`].
    pub fn load() -> Result<Self> {
        let module = fs::read(path(MODULE)).map_err(|error| format!("{MODULE}: {error}; run `make policy`"))?;
        Ok(Self(WasmtimeEngineProviderBuilder::new().module_bytes(&module).build_pre()?))
    }

    /// Runs an operation in a fresh instance. `cluster` is given the operation and payload of each look-up.
    pub fn call(
        &self,
        operation: &str,
        payload: &[u8],
        cluster: impl Fn(&str, &[u8]) -> Result<Vec<u8>> + Send + Sync + 'static,
    ) -> Result<Vec<u8>> {
        let callback =
            move |_, binding: &str, namespace: &str, operation: &str, payload: &[u8]| match (binding, namespace) {
                ("kubewarden", "kubernetes") => cluster(operation, payload),
                _ => Err(format!("unknown namespace: {namespace}").into()),
            };
        Ok(WapcHost::new(Box::new(self.0.rehydrate(None)?), Some(Box::new(callback)))?.call(operation, payload)?)
    }
}
