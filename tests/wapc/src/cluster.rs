//! Answers look-ups from a list of objects, with the masks and the error texts of Kubewarden's host.

use leeway::Value;
use serde_json::json;

use crate::Result;

/// Answers one look-up. A custom resource's API version is served only if `objects` has something of its group.
pub fn answer(objects: &[Value], operation: &str, payload: &[u8]) -> Result<Vec<u8>> {
    let call: Value = serde_json::from_slice(payload)?;
    let [api_version, kind, namespace, name] =
        ["api_version", "kind", "namespace", "name"].map(|key| call.get(key).str());
    let in_group = || objects.iter().filter(|object| group(object.get("apiVersion").str()) == group(api_version));
    let of_kind = || in_group().filter(|object| object.get("kind").str() == kind);
    if group(api_version).contains('.') {
        // Kruise's budgets have a v1beta1 only in releases after 1.9.
        let is_newer = api_version == "policy.kruise.io/v1beta1";
        if in_group().all(|object| is_newer && object.get("apiVersion").str() != api_version) {
            return failure(&format!("error finding resource {api_version} / {kind}: {GROUP_ABSENT}"));
        } else if of_kind().next().is_none() {
            return failure(&format!("Cannot find resource {api_version}/{kind}"));
        }
    }

    let mut found =
        of_kind().filter(|object| object.at("metadata.namespace").as_str().unwrap_or("default") == namespace);
    match operation {
        "list_resources_by_namespace" => {
            let masks: Vec<_> = call.get("field_masks").items().iter().map(Value::str).collect();
            let unwanted = call.get("label_selector").str().trim_start_matches('!');
            let found = found.filter(|object| !object.at("metadata.labels").has(unwanted));
            let items: Vec<_> = found.map(|object| as_item(object, api_version, &masks)).collect();
            Ok(serde_json::to_vec(&json!({"apiVersion": api_version, "kind": format!("{kind}List"), "items": items}))?)
        }
        "get_resource" => match found.find(|object| object.at("metadata.name").str() == name) {
            Some(object) => Ok(serde_json::to_vec(object)?),
            None => {
                failure(&format!("Cannot find {api_version}/{kind} named '{name}' inside of namespace '{namespace}'"))
            }
        },
        _ => Err(format!("unknown operation: {operation}").into()),
    }
}

/// Whether a policy with this spec, or this metadata, may make a look-up.
pub fn is_granted(policy: &Value, call: &Value) -> bool {
    let names_it =
        |grant: &Value| grant.get("apiVersion") == call.get("api_version") && grant.get("kind") == call.get("kind");
    policy.get("contextAwareResources").items().iter().any(names_it)
}

const GROUP_ABSENT: &str = "ApiError: 404 page not found: Failed to parse error data (Status { code: 404 })";

fn failure<T>(cause: &str) -> Result<T> {
    Err(format!("Callback evaluation failure: {cause}").into())
}

fn group(api_version: &str) -> &str {
    api_version.split_once('/').map_or("", |(group, _)| group)
}

/// An item keeps all of its metadata, and does not say what it is.
fn as_item(object: &Value, api_version: &str, masks: &[&str]) -> Value {
    let mut item = masked(object, masks);
    *item.entry("metadata") = object.get("metadata").clone();
    item.remove("kind");
    item.remove("apiVersion");
    // Nothing here converts between versions, so an object of another one must say so.
    if object.get("apiVersion").str() != api_version {
        *item.entry("apiVersion") = object.get("apiVersion").clone();
    }
    item
}

/// A mask is a dotted path that passes through lists.
fn masked(value: &Value, masks: &[&str]) -> Value {
    match value {
        _ if masks.is_empty() => value.clone(),
        Value::List(items) => items.iter().map(|item| masked(item, masks)).collect(),
        Value::Map(map) => {
            let kept = map.entries().iter().filter_map(|(key, value)| {
                let beneath: Vec<_> =
                    masks.iter().filter_map(|mask| mask.strip_prefix(key.as_str())?.strip_prefix('.')).collect();
                (masks.contains(&key.as_str()) || !beneath.is_empty()).then(|| (key.clone(), masked(value, &beneath)))
            });
            kept.collect()
        }
        _ => value.clone(),
    }
}
