//! The module answers as the engine does natively.

use std::collections::BTreeSet;
use std::time::SystemTime;

use leeway::admission::{Request, admit};
use leeway::{Cluster, File, Input, Kind, PodMode, Settings, Timestamp, Value};
use leeway_wapc_tests::{MODULE, RECORDED, path, payload};
use serde_json::json;

use crate::{CASES, hazard_cases, no_cluster, run, validate, yaml};

const STRICTEST: &str = "{failOn: warning, denyAcrossObjects: true, guardDeletes: true}";
const BLOCKING_BUDGET: &str = "
operation: CREATE
kind: {group: policy, kind: PodDisruptionBudget}
object: {apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: web}, spec: {maxUnavailable: 0, selector: {matchLabels: {app: web}}}}";

fn native(case: &Value, settings: &Value) -> Value {
    // The module reads neither Nodes nor an operator's own resources.
    let is_read = |object: &&Value| {
        let kind = Kind::of(object.get("apiVersion").str(), object.get("kind").str());
        kind.is_namespaced() && kind != Kind::Custom
    };
    let objects: Vec<_> = case.get("objects").items().iter().filter(is_read).collect();
    let objects = json!({"apiVersion": "v1", "kind": "List", "items": objects}).to_string();
    let cluster = Cluster::new(Input::from_text(File::named("objects"), &objects), PodMode::Given);
    let request = case.get("request").to_string();
    let request: Request = serde_json::from_str(&request).unwrap();
    let now = Timestamp::from_second(SystemTime::UNIX_EPOCH.elapsed().unwrap().as_secs() as i64).unwrap();
    let response = admit(&request, &Settings::from_value(settings).unwrap(), &cluster, now);
    let warnings = Some(response.warnings()).filter(|warnings| !warnings.is_empty());
    let verdict = json!({"accepted": response.allowed(), "code": response.code, "message": response.message(), "warnings": warnings});
    serde_json::from_value(verdict).unwrap()
}

/// The module's verdicts, each of which must be the native one to the letter.
fn agreed_verdicts(cases: &[Value], settings: &str) -> Vec<Value> {
    let settings = yaml(settings);
    let verdicts: Vec<_> = cases.iter().map(|case| validate(case, &settings).0).collect();
    let difference = |(case, got): (&Value, &Value)| {
        let expected = native(case, &settings);
        let (key, expected) = expected.entries().iter().find(|(key, expected)| got.get(key) != expected)?;
        Some(format!("{}: {key} is {}, not {expected}", case.get("id"), got.get(key)))
    };
    let differences: Vec<_> = cases.iter().zip(&verdicts).filter_map(difference).collect();
    assert!(cases.len() > 50 && differences.is_empty(), "{}", differences.join("\n"));
    verdicts
}

#[test]
fn on_every_recorded_case() {
    for (case, verdict) in CASES.iter().zip(agreed_verdicts(&CASES, RECORDED)) {
        assert_eq!(verdict.get("accepted"), case.at("expect.allowed"), "{}", case.get("id"));
    }
}

#[test]
fn on_every_recorded_case_under_the_strictest_settings() {
    agreed_verdicts(&CASES, STRICTEST);
}

#[test]
fn on_every_hazard() {
    agreed_verdicts(&hazard_cases(), "{}");
    agreed_verdicts(&hazard_cases(), STRICTEST);
}

#[test]
fn lists_are_constant_and_pods_are_never_read_from_a_cache() {
    let mut watches = BTreeSet::new();
    for mut call in CASES.iter().chain(&hazard_cases()).flat_map(|case| validate(case, &yaml(STRICTEST)).1) {
        if call.has("name") {
            assert_eq!(call.get("disable_cache").is_true(), call.get("kind").str() == "Pod", "{call}");
        } else {
            call.remove("namespace");
            watches.insert(call.to_string());
        }
    }
    for kind in leeway::admission::LISTED {
        let asked = format!(r#""api_version":"{}","kind":"{}""#, kind.api_version(), kind.name());
        let forms = watches.iter().filter(|watch| watch.contains(&asked)).count();
        assert!((1..=3).contains(&forms), "{kind:?}: {watches:#?}");
    }
    let mut narrowed = watches.iter().filter(|watch| watch.contains("_selector"));
    assert!(watches.len() > 10 && narrowed.all(|watch| watch.contains(r#"_selector":"!pod-template-hash""#)));
}

#[test]
fn a_failed_look_up_is_named_and_the_object_is_judged_alone() {
    for (error, cause) in [
        ("Callback evaluation failure: kube::Client was not initialized properly", "no connection to a cluster"),
        ("Policy has not been granted access to the 'kubernetes/get_resource' host capability.", "host capabilities"),
        ("Policy has not been granted access to Kubernetes apps/v1/Deployment resources.", "`contextAwareResources`"),
        ("Callback evaluation failure: ApiError: forbidden (Status { code: 403 })", "RBAC"),
        (
            "Callback evaluation failure: error finding resource a/v1 / B: 127.0.0.1:4040 is down\nCaused by:",
            "4040 is down",
        ),
    ] {
        let verdict = run("validate", &payload(&yaml(BLOCKING_BUDGET), &Value::Null), move |_, _| Err(error.into()));
        assert!(verdict.get("message").str().ends_with("[budget-blocks-eviction]"), "{verdict}");
        let warning = verdict.at("warnings.0").str();
        assert!(warning.starts_with("not checked against ") && warning.contains(cause), "{verdict}");
    }
}

#[test]
fn the_time_comes_from_the_host() {
    // A pod counts as disrupted for two minutes after its eviction was granted.
    let pod = |name| {
        let status = "{phase: Running, conditions: [{type: Ready, status: 'True'}]}";
        format!("{{apiVersion: v1, kind: Pod, metadata: {{name: {name}}}, status: {status}}}")
    };
    let may_delete_a = |b_evicted| {
        let (a, b) = (pod("a"), pod("b"));
        let case = format!(
            "
request: {{operation: DELETE, kind: {{kind: Pod}}, oldObject: {a}}}
objects:
  - {b}
  - apiVersion: policy/v1
    kind: PodDisruptionBudget
    metadata: {{name: all}}
    spec: {{minAvailable: 1, selector: {{}}}}
    status: {{disruptedPods: {{b: '{b_evicted}'}}}}"
        );
        validate(&yaml(&case), &yaml("guardDeletes: true")).0.get("accepted").is_true()
    };
    assert!(may_delete_a("2001-01-01T00:00:00Z"));
    assert!(!may_delete_a("2999-01-01T00:00:00Z"));
}

#[test]
fn it_speaks_protocol_v1_and_validates_settings() {
    assert_eq!(run("protocol_version", b"", no_cluster).str(), "v1");
    for settings in ["null", "{}", RECORDED] {
        assert!(run("validate_settings", settings.as_bytes(), no_cluster).get("valid").is_true());
    }
    let refusal = run("validate_settings", br#"{"guardDelete": true}"#, no_cluster);
    assert!(!refusal.get("valid").is_true() && refusal.get("message").str().contains("`guardDeletes`"), "{refusal}");
}

#[test]
fn it_is_under_a_megabyte() {
    assert!(path(MODULE).metadata().unwrap().len() < 1_000_000);
}
