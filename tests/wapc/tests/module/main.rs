//! The built module in a real waPC host. These are one program so that the module is compiled once.
#![cfg(test)]

mod bad_input;
mod manifests;
mod verdicts;

use std::sync::{Arc, LazyLock, Mutex};

use leeway::Value;
use leeway_wapc_tests::{Policy, Result, answer, path, payload, recorded_cases};

static POLICY: LazyLock<Policy> = LazyLock::new(|| Policy::load().unwrap());
static CASES: LazyLock<Vec<Value>> = LazyLock::new(|| recorded_cases().unwrap());

fn yaml(text: &str) -> Value {
    leeway::parse_document(text).unwrap()
}

/// The objects in a YAML file of the project.
fn documents(file: &str) -> Vec<Value> {
    let text = std::fs::read_to_string(path(file)).unwrap();
    let items =
        |document: Value| if document.has("items") { document.get("items").items().to_vec() } else { vec![document] };
    text.split("\n---\n").map(yaml).filter(|document| !document.is_null()).flat_map(items).collect()
}

/// Runs an operation, which must neither trap nor return an error.
fn run(
    operation: &str,
    payload: &[u8],
    cluster: impl Fn(&str, &[u8]) -> Result<Vec<u8>> + Send + Sync + 'static,
) -> Value {
    let reply = POLICY.call(operation, payload, cluster);
    serde_json::from_slice(&reply.unwrap_or_else(|error| panic!("{error} on {}", payload.escape_ascii()))).unwrap()
}

fn no_cluster(_: &str, _: &[u8]) -> Result<Vec<u8>> {
    Err("Callback evaluation failure: kube::Client was not initialized properly".into())
}

/// The verdict on a case's `request` among its `objects`, and the look-ups that were made.
fn validate(case: &Value, settings: &Value) -> (Value, Vec<Value>) {
    let (objects, calls) = (case.get("objects").clone(), Arc::new(Mutex::new(Vec::new())));
    let noted = Arc::clone(&calls);
    let verdict = run("validate", &payload(case.get("request"), settings), move |operation, call| {
        noted.lock().unwrap().push(serde_json::from_slice(call)?);
        answer(objects.items(), operation, call)
    });
    (verdict, calls.lock().unwrap().clone())
}

/// Cases in which each object of each file in tests/hazards arrives last, and in which each pod is deleted.
fn hazard_cases() -> Vec<Value> {
    let mut cases = Vec::new();
    for file in path("tests/hazards").read_dir().unwrap().map(|entry| entry.unwrap().file_name()) {
        let Some(file) = file.to_str().filter(|file| file.ends_with(".yaml")) else { continue };
        let objects = documents(&format!("tests/hazards/{file}"));
        for object in &objects {
            let (kind, group) = (object.get("kind").str(), object.get("apiVersion").str().split_once('/'));
            let (operation, key) = if kind == "Pod" { ("DELETE", "oldObject") } else { ("CREATE", "object") };
            let case = serde_json::json!({
                "id": format!("{file}: {kind} {}", object.at("metadata.name")),
                "objects": objects,
                "request": {"operation": operation, "kind": {"group": group.unwrap_or_default().0, "kind": kind}, key: object},
            });
            cases.push(serde_json::from_value(case).unwrap());
        }
    }
    cases
}
