//! What admission adds to the cluster's own verdicts: hazards, settings, look-ups and the delete guard.
#![cfg(test)]

mod delete_guard;
mod hazards;
mod look_ups;
mod settings;

use std::cell::RefCell;

use leeway::admission::{Lookup, LookupError, Nothing, Query, Request, Response, admit};
use leeway::{Cluster, File, Input, Kind, Object, PodMode, Settings, Timestamp};
use serde_json::{Value, json};

const BLOCKS: &str = "budget-blocks-eviction";

fn yaml(text: &str) -> Value {
    json!(leeway::parse_document(text).unwrap())
}

fn object(api_version: &str, kind: &str, name: &str, spec: &str) -> Value {
    let metadata = json!({"name": name, "namespace": "shop"});
    json!({"apiVersion": api_version, "kind": kind, "metadata": metadata, "spec": yaml(&format!("{{{spec}}}"))})
}

/// The object with the YAML `value` at a dotted path.
fn with(mut object: Value, path: &str, value: &str) -> Value {
    *path.split('.').fold(&mut object, |object, key| &mut object[key]) = yaml(value);
    object
}

fn budget(limit: &str) -> Value {
    object("policy/v1", "PodDisruptionBudget", "web", &format!("selector: {{matchLabels: {{app: web}}}}, {limit}"))
}

fn workload(kind: &str, name: &str, replicas: i32) -> Value {
    let template = "{metadata: {labels: {app: web}}, spec: {containers: [{name: main, image: web}]}}";
    object(
        "apps/v1",
        kind,
        name,
        &format!("replicas: {replicas}, selector: {{matchLabels: {{app: web}}}}, template: {template}"),
    )
}

fn deployment(replicas: i32) -> Value {
    workload("Deployment", "web", replicas)
}

fn unrelated() -> Value {
    with(workload("Deployment", "cart", 2), "spec.template.metadata.labels.app", "cart")
}

fn owned_by(object: Value, api_version: &str, kind: &str, name: &str) -> Value {
    let owners = format!("[{{apiVersion: {api_version}, kind: {kind}, name: {name}, uid: {name}, controller: true}}]");
    with(object, "metadata.ownerReferences", &owners)
}

fn pod(owner: &str, ordinal: usize) -> Value {
    let pod = object("v1", "Pod", &format!("{owner}-{ordinal}"), "containers: [{name: main, image: web}]");
    let pod = owned_by(with(pod, "metadata.labels", "{app: web}"), "apps/v1", "StatefulSet", owner);
    with(pod, "status", "{phase: Running, conditions: [{type: Ready, status: 'True'}]}")
}

/// A StatefulSet of three under a budget, with this many of its pods.
fn live(budget: Value, pods: usize) -> Vec<Value> {
    (0..pods).map(|ordinal| pod("web", ordinal)).chain([workload("StatefulSet", "web", 3), budget]).collect()
}

/// A cluster that notes what it is asked, and can fail for one kind.
struct Watched {
    cluster: Cluster,
    failing: Option<Kind>,
    asked: RefCell<Vec<String>>,
}

impl Watched {
    fn new(objects: &[Value], failing: Option<Kind>) -> Self {
        let list = json!({"apiVersion": "v1", "kind": "List", "items": objects}).to_string();
        let cluster = Cluster::new(Input::from_text(File::named("objects"), &list), PodMode::Given);
        Self { cluster, failing, asked: RefCell::default() }
    }

    fn note(&self, kind: Kind, call: String) -> Result<(), LookupError> {
        assert!(!self.asked.borrow().contains(&call), "asked twice: {call}");
        self.asked.borrow_mut().push(call);
        if self.failing == Some(kind) { Err(LookupError("it timed out".to_owned())) } else { Ok(()) }
    }
}

impl Lookup for Watched {
    fn list(&self, query: &Query) -> Result<Vec<Object>, LookupError> {
        let is_metadata = query.field_masks() == ["metadata"];
        self.note(query.kind, format!("list {:?}{}", query.kind, if is_metadata { " metadata" } else { "" }))?;
        self.cluster.list(query)
    }

    fn get(&self, kind: Kind, namespace: &str, name: &str) -> Result<Option<Object>, LookupError> {
        self.note(kind, format!("get {kind:?} {name}"))?;
        self.cluster.get(kind, namespace, name)
    }
}

#[derive(Clone)]
struct Ask {
    request: Value,
    settings: Value,
}

fn ask(operation: &str, old: Value, new: Value) -> Ask {
    let about = if new.is_null() { &old } else { &new };
    let group = about["apiVersion"].as_str().unwrap().split_once('/').map_or("", |(group, _)| group);
    let request = json!({
        "operation": operation, "kind": {"group": group, "kind": about["kind"]}, "namespace": "shop",
        "name": about["metadata"]["name"], "userInfo": {"username": "alice"}, "object": new, "oldObject": old,
    });
    Ask { request, settings: Value::Null }
}

fn create(new: Value) -> Ask {
    ask("CREATE", Value::Null, new)
}

fn update(old: Value, new: Value) -> Ask {
    ask("UPDATE", old, new)
}

fn guarded_delete(old: Value) -> Ask {
    ask("DELETE", old, Value::Null).under("guardDeletes: true")
}

fn scale(old: &str, new: &str) -> Ask {
    let [old, new] = [old, new].map(|spec| object("autoscaling/v1", "Scale", "web", spec));
    update(old, new).set("subResource", "scale").set("resource", "{group: apps, version: v1, resource: deployments}")
}

impl Ask {
    fn under(self, settings: &str) -> Self {
        Self { settings: yaml(&format!("{{{settings}}}")), ..self }
    }

    fn set(self, path: &str, value: &str) -> Self {
        Self { request: with(self.request, path, value), ..self }
    }

    fn by(self, user: &str) -> Self {
        self.set("userInfo.username", user)
    }

    fn of(&self, lookup: &dyn Lookup) -> Response {
        let settings = Settings::from_value(&self.settings.to_string().parse().unwrap()).unwrap();
        let request = self.request.to_string();
        admit(&serde_json::from_str::<Request>(&request).unwrap(), &settings, lookup, Timestamp::UNIX_EPOCH)
    }

    fn among(&self, objects: &[Value]) -> Response {
        self.of(&Watched::new(objects, None))
    }

    fn look_ups(&self, objects: &[Value]) -> Vec<String> {
        let watched = Watched::new(objects, None);
        self.of(&watched);
        watched.asked.into_inner()
    }
}

/// Asserts the rules that deny and those that warn. A warning without a rule stands for itself.
#[track_caller]
fn check(response: Response, denied: &[&str], warned: &[&str]) {
    let warnings = response.warnings();
    let rules =
        warnings.iter().map(|line| line.strip_suffix(']').and_then(|line| line.rsplit('[').next()).unwrap_or(line));
    let reasons: Vec<_> = response.causes.iter().map(|cause| cause.reason).collect();
    assert_eq!((&reasons[..], &rules.collect::<Vec<_>>()[..]), (denied, warned), "{response:#?}");
    assert_eq!(response.allowed(), denied.is_empty());
}
