//! Loads the recorded cases. tests/cases/README.md has their format.

use std::io::Read;
use std::path::Path;

use serde_json::Value;

/// The settings under which the cases were recorded. They hold the cluster's own verdicts, so hazards must not deny.
pub const RECORDED: &str = r#"{"failOn": "invalid", "kruiseFeatureGates": {"PodUnavailableBudgetUpdateGate": true}}"#;

/// Every case in `folder` whose file's first word is `family`.
pub fn family(folder: &Path, family: &str) -> Vec<Value> {
    let mut files: Vec<_> = folder.read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
    files.sort();
    files.retain(|file| file.file_name().unwrap().to_str().unwrap().split(['-', '.']).next() == Some(family));
    let cases: Vec<Value> = files
        .iter()
        .flat_map(|file| read(file).lines().map(|line| line.parse().unwrap()).collect::<Vec<_>>())
        .collect();
    assert!(!cases.is_empty(), "there are no {family} cases");
    cases
}

fn read(file: &Path) -> String {
    let bytes = std::fs::File::open(file).unwrap();
    let bytes: Box<dyn Read> =
        if file.extension().unwrap() == "gz" { Box::new(flate2::read::GzDecoder::new(bytes)) } else { Box::new(bytes) };
    std::io::read_to_string(bytes).unwrap()
}
