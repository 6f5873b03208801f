//! Holds the engine to the answers that were recorded from real clusters and controllers.
#![cfg(test)]

mod cases;

use std::path::Path;

use leeway::admission::{Request, admit};
use leeway::{Cluster, File, Input, Nodes, PodMode, Settings, Severity, Target, Timestamp};
use serde_json::{Value, json};

/// Replays a family, and names every case whose answer is not the recorded one.
fn replay(family: &str, answer: impl Fn(&Case) -> Value) {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cases");
    let mismatches: Vec<_> = cases::family(&folder, family)
        .into_iter()
        .map(Case)
        .filter_map(|case| {
            let (got, expected) = (answer(&case), &case.0["expect"]);
            let mut keys = expected.as_object().unwrap().keys();
            let wrong = keys.find(|key| pruned(&got[key]) != pruned(&expected[key]))?;
            Some(format!("{}: {wrong} is {}, not {}", case.0["id"], got[wrong], expected[wrong]))
        })
        .collect();
    assert!(mismatches.is_empty(), "{}", mismatches.join("\n"));
}

/// Go writes or omits nulls and empty collections by accident of its types.
fn pruned(value: &Value) -> Value {
    match value {
        Value::Object(map) => {
            let entries = map.iter().map(|(key, value)| (key.clone(), pruned(value)));
            Value::Object(entries.filter(|(_, value)| ![json!(null), json!({}), json!([])].contains(value)).collect())
        }
        Value::Array(items) => items.iter().map(pruned).collect(),
        other => other.clone(),
    }
}

struct Case(Value);

impl Case {
    fn cluster(&self, mode: PodMode) -> Cluster {
        let list = json!({"apiVersion": "v1", "kind": "List", "items": self.0["objects"]});
        Cluster::new(Input::from_text(File::named("objects"), &list.to_string()), mode)
    }

    fn now(&self) -> Timestamp {
        self.0["now"].as_str().unwrap_or("2040-01-01T00:00:00Z").parse().unwrap()
    }

    fn expected(&self, key: &str) -> &Value {
        &self.0["expect"][key]
    }
}

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

fn only<T: serde::Serialize>(answers: &[T]) -> Value {
    assert_eq!(answers.len(), 1);
    json!(answers[0])
}

#[test]
fn admissions() {
    let settings = Settings::from_value(&cases::RECORDED.parse().unwrap()).unwrap();
    replay("admit", |case| {
        let request = case.0["request"].to_string();
        let request: Request = serde_json::from_str(&request).unwrap();
        let response = admit(&request, &settings, &case.cluster(PodMode::Given), case.now());
        // Further true errors may be named, and a knock-on path beneath a named one need not be.
        let recorded = || items(case.expected("fields")).map(|path| path.as_str().unwrap());
        let named = |path: &str| response.causes.iter().any(|cause| cause.field == path);
        let is_covered =
            |path: &&str| named(path) || recorded().any(|outer| named(outer) && path.starts_with(&format!("{outer}.")));
        json!({"allowed": response.allowed(), "code": response.code.unwrap_or(201), "fields": recorded().filter(is_covered).collect::<Vec<_>>()})
    });
}

#[test]
fn unknown_keys() {
    replay("strict", |case| {
        let check = leeway::check(&case.cluster(PodMode::Auto), &Settings::default(), case.now());
        json!({"allowed": check.findings.iter().all(|finding| finding.severity != Severity::Invalid)})
    });
}

#[test]
fn budgets() {
    replay("budget", |case| {
        let mut budget = only(&leeway::budgets(&case.cluster(PodMode::Given), case.now()).budgets);
        for value in budget["status"].as_object_mut().into_iter().flat_map(|status| status.values_mut()) {
            if let Some(records) = value.as_object() {
                *value = records.keys().cloned().collect();
            }
        }
        json!({"fails": budget["error"].is_string(), "status": budget["status"]})
    });
}

#[test]
fn spreads() {
    replay("spread", |case| {
        let spread = only(&leeway::spreads(&case.cluster(PodMode::Auto), None).spreads);
        let subsets = || items(&spread["subsets"]).map(|subset| (subset["name"].as_str().unwrap(), subset));
        let pod = |pod: &Value| json!({"labels": pod["metadata"]["labels"], "annotations": pod["metadata"]["annotations"], "spec": pod["spec"]});
        let recorded = subsets().filter(|(name, _)| !case.expected("pods")[name].is_null());
        json!({
            "unassigned": spread["unassigned"],
            "subsets": subsets().map(|(name, subset)| (name, subset["pods"].clone())).collect::<Value>(),
            "pods": recorded.map(|(name, subset)| (name, pod(&subset["pod"]))).collect::<Value>(),
        })
    });
}

#[test]
fn rollouts() {
    replay("rollout", |case| {
        let change = Input::from_text(File::named("apply"), &case.0["apply"].to_string());
        let new_pods_ready = case.0["newPodsReady"] != false;
        let played =
            leeway::rollout(&case.cluster(PodMode::Given), &change, new_pods_ready, &Settings::default(), case.now());
        let rollout = only(&played.unwrap().rollouts);
        let keys = || case.expected("waves")[0].as_object().unwrap().keys();
        let waves = items(&rollout["waves"]).map(|wave| keys().map(|key| (key, wave[key].clone())).collect::<Value>());
        json!({"completes": rollout["completes"], "waves": waves.collect::<Value>()})
    });
}

#[test]
fn undos() {
    replay("undo", |case| {
        let target = Target { path: case.0["target"].as_str().unwrap().to_owned(), namespace: None };
        let revision = case.0["toRevision"].as_i64().unwrap();
        json!(leeway::undo(&case.cluster(PodMode::Auto), &target, revision, &Settings::default(), case.now()).unwrap())
    });
}

#[test]
fn drains() {
    replay("drain", |case| {
        let nodes = Nodes::Named(serde_json::from_value(case.0["nodes"].clone()).unwrap());
        let drain = leeway::drain(
            &case.cluster(PodMode::Given),
            &nodes,
            case.0["force"] == true,
            &Settings::default(),
            case.now(),
        )
        .unwrap();
        let mut blocked: Vec<_> = drain.blocked.into_iter().map(|blocked| blocked.pod).collect();
        blocked.sort();
        json!({"completes": drain.completes, "blockedCount": blocked.len(), "blocked": blocked})
    });
}
