//! A small synchronous client for the API server, in plain JSON.

use std::io::BufReader;

use anyhow::{Context, Result, ensure};
use serde_json::Value;
use ureq::{Agent, Body, http};

/// One user's connection to the API server.
#[derive(Clone, Debug)]
pub struct Api {
    pub(crate) agent: Agent,
    pub(crate) url: String,
    pub(crate) token: String,
}

/// What the API server answered, be it a refusal.
#[derive(Debug)]
pub struct Reply {
    /// The HTTP status code.
    pub code: u16,
    /// The body: a string, if it is not JSON.
    pub body: Value,
}

impl Reply {
    pub(crate) fn read(response: http::Response<Body>) -> Result<Self> {
        let code = response.status().as_u16();
        let text = response.into_body().into_with_config().read_to_string()?;
        Ok(Self { code, body: serde_json::from_str(&text).unwrap_or(Value::String(text)) })
    }

    /// Whether the request was granted.
    pub fn is_success(&self) -> bool {
        (200..300).contains(&self.code)
    }

    /// The body, or an error if the request was refused.
    pub fn success(self) -> Result<Value> {
        ensure!(self.is_success(), "the API server answered {}: {}", self.code, self.body);
        Ok(self.body)
    }
}

impl Api {
    /// Sends any request. A null `body` is left out, and a `PATCH` is a JSON merge patch.
    pub fn send(&self, method: &str, path: &str, body: &Value) -> Result<Reply> {
        Reply::read(self.open(method, path, body)?)
    }

    /// What is at `path`.
    pub fn get(&self, path: &str) -> Result<Value> {
        self.send("GET", path, &Value::Null)?.success()
    }

    /// The items of the collection at `path`, each with its `apiVersion` and `kind`, as kubectl prints them.
    pub fn list(&self, path: &str) -> Result<Vec<Value>> {
        let mut list = self.get(path)?;
        let mut items: Vec<Value> = serde_json::from_value(list.get_mut("items").context("not a list")?.take())?;
        let (version, kind) = (text(&list, "/apiVersion")?, text(&list, "/kind")?.trim_end_matches("List"));
        for item in items.iter_mut().filter_map(Value::as_object_mut) {
            item.extend([("apiVersion".into(), version.into()), ("kind".into(), kind.into())]);
        }
        Ok(items)
    }

    /// Creates an object, and returns it as stored.
    pub fn create(&self, object: &Value) -> Result<Value> {
        self.send("POST", &collection_path(object)?, object)?.success()
    }

    /// Applies a JSON merge patch to what is at `path`, and returns the result.
    pub fn patch(&self, path: &str, patch: &Value) -> Result<Value> {
        self.send("PATCH", path, patch)?.success()
    }

    /// The events of a watch, until the server ends it.
    pub(crate) fn watch(&self, path: &str) -> Result<impl Iterator<Item = serde_json::Result<Value>> + use<>> {
        let response = self.open("GET", path, &Value::Null)?;
        ensure!(response.status().is_success(), "cannot watch {path}: {}", response.status());
        Ok(serde_json::Deserializer::from_reader(BufReader::new(response.into_body().into_reader())).into_iter())
    }

    fn open(&self, method: &str, path: &str, body: &Value) -> Result<http::Response<Body>> {
        let request = http::Request::builder()
            .method(method)
            .uri(format!("{}{path}", self.url))
            .header("authorization", format!("Bearer {}", self.token))
            .header(
                "content-type",
                if method == "PATCH" { "application/merge-patch+json" } else { "application/json" },
            );
        let response = match body {
            Value::Null => self.agent.run(request.body(())?),
            body => self.agent.run(request.body(body.to_string())?),
        };
        response.with_context(|| format!("{method} {path}"))
    }
}

/// The path at which objects like this one are created and listed. One that names no namespace is taken to have none.
pub fn collection_path(object: &Value) -> Result<String> {
    let version = text(object, "/apiVersion")?;
    let root = if version.contains('/') { "apis" } else { "api" };
    let scope = text(object, "/metadata/namespace").map(|name| format!("/namespaces/{name}")).unwrap_or_default();
    Ok(format!("/{root}/{version}{scope}/{}", plural(text(object, "/kind")?)))
}

/// The path of this object.
pub fn object_path(object: &Value) -> Result<String> {
    Ok(format!("{}/{}", collection_path(object)?, text(object, "/metadata/name")?))
}

pub(crate) fn plural(kind: &str) -> String {
    let kind = kind.to_lowercase();
    match kind.strip_suffix('y') {
        Some(stem) => format!("{stem}ies"),
        None if kind.ends_with('s') => format!("{kind}es"),
        None => format!("{kind}s"),
    }
}

pub(crate) fn text<'a>(object: &'a Value, pointer: &str) -> Result<&'a str> {
    object.pointer(pointer).and_then(Value::as_str).with_context(|| format!("no {pointer} in {object}"))
}
