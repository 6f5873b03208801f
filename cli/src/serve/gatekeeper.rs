//! Gatekeeper's external data protocol.

use leeway::Timestamp;
use leeway::admission::{Request, Response};
use serde::Deserialize;
use serde_json::{Value, json};

#[derive(Deserialize)]
struct ProviderRequest {
    request: Keys,
}

#[derive(Deserialize)]
struct Keys {
    #[serde(default)]
    keys: Vec<String>,
}

/// Gatekeeper caches an answer by its key for minutes, so a key holds the request and the moment at which it was made.
/// The moment stands for the state of the cluster, on which the answer depends too.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Key<'a> {
    #[serde(borrow)]
    request: Request<'a>,
    /// In nanoseconds since 1970, as Rego's `time.now_ns` gives it.
    at: i64,
}

/// The ProviderResponse to a ProviderRequest. A key that cannot be read fails by itself.
pub fn answer(body: &[u8], admit: impl Fn(&Request, Timestamp) -> Response) -> serde_json::Result<Value> {
    let verdict = |key: &str| {
        let Key { request, at } = serde_json::from_str(key)?;
        let response = admit(&request, Timestamp::from_nanosecond(at.into())?);
        let denials: Vec<_> = response.causes.iter().map(|cause| &cause.message).collect();
        anyhow::Ok(json!({"allowed": response.allowed(), "denials": denials, "warnings": response.warnings()}))
    };
    let item = |key: String| match verdict(&key) {
        Ok(value) => json!({"key": key, "value": value}),
        Err(error) => json!({"key": key, "error": format!("the key is not a `request` with its time `at`: {error}")}),
    };
    let ProviderRequest { request } = serde_json::from_slice(body)?;
    Ok(reply(json!({"idempotent": true, "items": request.keys.into_iter().map(item).collect::<Value>()})))
}

/// Gatekeeper reads the body whatever the status is, so a failure is a ProviderResponse too.
pub fn failure(why: &str) -> Value {
    reply(json!({"systemError": why}))
}

fn reply(response: Value) -> Value {
    json!({"apiVersion": "externaldata.gatekeeper.sh/v1beta1", "kind": "ProviderResponse", "response": response})
}
