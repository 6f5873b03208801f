//! The engine's modules depend on one another in the order that docs/architecture.md gives.

use std::fs;
use std::path::{Path, PathBuf};

fn files(path: PathBuf) -> Vec<PathBuf> {
    match path.read_dir() {
        Ok(entries) => entries.flat_map(|entry| files(entry.unwrap().path())).collect(),
        Err(_) => vec![path],
    }
}

/// The words that follow `crate::` outside comments and tests.
fn used(source: &str) -> Vec<&str> {
    let code = source.split("#[cfg(test)]\nmod tests {").next().unwrap().lines();
    let paths = code.filter(|line| !line.trim_start().starts_with("//")).flat_map(|line| line.split("crate::").skip(1));
    let names = paths.map(|path| match path.strip_prefix('{') {
        Some(several) => several.split('}').next().unwrap(),
        None => path.split(|c: char| !c.is_alphanumeric() && c != '_').next().unwrap(),
    });
    names.flat_map(|names| names.split(", ")).collect()
}

#[test]
fn no_module_uses_a_later_one() {
    let rows = include_str!("../../docs/architecture.md").lines().skip_while(|line| !line.starts_with("| Modules"));
    let cells = rows.take_while(|line| !line.is_empty()).map(|row| row.split('|').nth(1).unwrap());
    let order: Vec<_> = cells.flat_map(|cell| cell.split('`').skip(1).step_by(2)).collect();
    let rank = |module: &str| order.iter().position(|listed| *listed == module).expect(module);

    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    for file in files(root.clone()).iter().filter(|file| !file.ends_with("lib.rs") && !file.ends_with("tests.rs")) {
        let folder = Path::new(file.strip_prefix(&root).unwrap().iter().next().unwrap());
        let module = folder.file_stem().unwrap().to_str().unwrap();
        for other in used(&fs::read_to_string(file).unwrap()) {
            assert!(rank(other) <= rank(module), "{} uses `{other}`", file.display());
        }
    }
}
