//! The cluster, as Kubewarden's host calls show it.

use std::cell::{OnceCell, RefCell};

use kubewarden_policy_sdk::wapc_guest::host_call;
use leeway::admission::{Lookup, LookupError, Query, read_object};
use leeway::{Kind, Object};
use serde::Serialize;

#[derive(Default)]
pub struct Cluster {
    /// Why no call can succeed, once one has shown that. The host logs an error for each that is tried.
    unreachable: OnceCell<LookupError>,
    /// The API versions that are not served. The host would ask the API server about them again on each call.
    absent: RefCell<Vec<&'static str>>,
}

/// The host keeps a watch open for each distinct one of these, for ever.
#[derive(Serialize)]
struct List<'a> {
    api_version: &'a str,
    kind: &'a str,
    namespace: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    label_selector: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    field_masks: Vec<String>,
}

#[derive(Serialize)]
struct Get<'a> {
    api_version: &'a str,
    kind: &'a str,
    namespace: &'a str,
    name: &'a str,
    disable_cache: bool,
}

impl Lookup for Cluster {
    fn list(&self, query: &Query) -> Result<Vec<Object>, LookupError> {
        let Query { kind, namespace, .. } = *query;
        for api_version in query.api_versions() {
            let (label_selector, field_masks) = (query.label_selector(), query.field_masks());
            let list = List { api_version, kind: kind.name(), namespace, label_selector, field_masks };
            if let Some(json) = self.call("list_resources_by_namespace", api_version, &list)? {
                return query.read(api_version, &json);
            }
        }
        Ok(Vec::new())
    }

    fn get(&self, kind: Kind, namespace: &str, name: &str) -> Result<Option<Object>, LookupError> {
        let disable_cache = kind == Kind::Pod;
        let get = Get { api_version: kind.api_version(), kind: kind.name(), namespace, name, disable_cache };
        let Some(json) = self.call("get_resource", kind.api_version(), &get)? else { return Ok(None) };
        read_object(kind, &json)
    }
}

impl Cluster {
    /// The host's answer; nothing if the object, its kind or its API group does not exist.
    fn call(
        &self,
        operation: &str,
        api_version: &'static str,
        request: &impl Serialize,
    ) -> Result<Option<String>, LookupError> {
        if let Some(error) = self.unreachable.get() {
            return Err(error.clone());
        } else if self.absent.borrow().contains(&api_version) {
            return Ok(None);
        }
        let request = serde_json::to_vec(request).map_err(LookupError::unreadable)?;
        let error = match host_call("kubewarden", "kubernetes", operation, &request) {
            Ok(json) => return String::from_utf8(json).map(Some).map_err(LookupError::unreadable),
            Err(error) => error.to_string(),
        };

        // Errors are plain text, so only their wording tells them apart.
        let says = |words: &str| error.contains(words);
        let because = |cause: &str| LookupError(cause.to_owned());
        if says("Cannot find ") {
            Ok(None)
        } else if says("error finding resource") && says("code: 404") {
            self.absent.borrow_mut().push(api_version);
            Ok(None)
        } else if says("Client was not initialized") || says("callback channel not provided") {
            Err(self.unreachable.get_or_init(|| because("the policy has no connection to a cluster")).clone())
        } else if says("host capability") {
            Err(self
                .unreachable
                .get_or_init(|| because("the policy lacks the `kubernetes/*` host capabilities"))
                .clone())
        } else if says("not been granted access") {
            Err(because("the policy's `contextAwareResources` leave them out"))
        } else if says("code: 403") {
            Err(because("the policy server's RBAC does not let it read them"))
        } else {
            let first_line = error.lines().next().unwrap_or_default();
            Err(because(
                first_line.trim_start_matches("Host error: ").trim_start_matches("Callback evaluation failure: "),
            ))
        }
    }
}
