//! Turns metadata.yml into the JSON that Kubewarden reads from the module, as `kwctl annotate` would.

use std::error::Error;
use std::path::Path;
use std::{env, fs};

const METADATA: &str = "../metadata.yml";

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed={METADATA}");
    if env::var("CARGO_CFG_TARGET_FAMILY")? == "wasm" {
        // Each request has a new instance. The allocator would begin by growing it, unless it is born with 64 KiB to spare.
        println!("cargo::rustc-link-arg=--initial-heap=65536");
    }
    let metadata: serde_json::Value = yaml_serde::from_str(&fs::read_to_string(METADATA)?)?;
    Ok(fs::write(Path::new(&env::var("OUT_DIR")?).join("metadata.json"), metadata.to_string())?)
}
