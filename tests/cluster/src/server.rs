//! A running `leeway serve`, and the requests that tests send it.

use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result};
use serde_json::{Value, json};

use crate::api::{Reply, plural, text};
use crate::{Daemon, Identity, eventually, until};

/// `leeway serve` on a loopback port of its own choosing.
#[derive(Debug)]
pub struct Server {
    /// The process.
    pub daemon: Daemon,
    /// Its certificate.
    pub identity: Identity,
    /// "https://127.0.0.1:PORT".
    pub url: String,
    /// The client that [`Self::get`] and [`Self::post`] use.
    pub client: ureq::Agent,
}

impl Server {
    /// Starts it with a fresh certificate in `folder`, where the file `kubeconfig` is the only one that it can find.
    pub fn start(mut leeway: Command, folder: &Path, arguments: &[&str]) -> Result<Self> {
        let identity = Identity::generate(folder, "serve")?;
        leeway.current_dir(folder).env("KUBECONFIG", folder.join("kubeconfig"));
        leeway.args(["serve", "--listen=127.0.0.1:0", "--tls-cert=serve.crt", "--tls-key=serve.key"]).args(arguments);
        let mut daemon = Daemon::start(&mut leeway, &folder.join("serve.log"))?;
        let url = eventually("the server to listen", || {
            daemon.ensure_running()?;
            let log = daemon.log()?;
            Ok(log.split_once("listening on ").and_then(|(_, rest)| Some(rest.split_once('\n')?.0.to_owned())))
        })?;
        Ok(Self { daemon, client: identity.client()?, identity, url })
    }

    /// Waits until its watches have synced.
    pub fn ready(self) -> Result<Self> {
        until("the server to be ready", || Ok(self.get("/readyz")?.is_success())).map(|()| self)
    }

    /// What is at `path`.
    pub fn get(&self, path: &str) -> Result<Reply> {
        Reply::read(self.client.get(format!("{}{path}", self.url)).call()?)
    }

    /// The answer to `body` at `path`.
    pub fn post(&self, path: &str, body: &str) -> Result<Reply> {
        Reply::read(self.client.post(format!("{}{path}", self.url)).content_type("application/json").send(body)?)
    }

    /// The `response` with which it answers an AdmissionRequest.
    pub fn validate(&self, request: &Value) -> Result<Value> {
        let review = json!({"apiVersion": "admission.k8s.io/v1", "kind": "AdmissionReview", "request": request});
        let mut answer = self.post("/validate", &review.to_string())?.success()?;
        Ok(answer.get_mut("response").context("the review has no response")?.take())
    }

    /// The value of a series, which is named with its labels.
    pub fn metric(&self, series: &str) -> Result<Option<f64>> {
        let metrics = self.get("/metrics")?.success()?;
        let mut lines = metrics.as_str().unwrap_or_default().lines();
        Ok(lines.find_map(|line| line.strip_prefix(series)?.strip_prefix(' ')).map(str::parse).transpose()?)
    }
}

/// The AdmissionRequest to create an object.
pub fn creation(object: &Value) -> Result<Value> {
    let (api_version, kind) = (text(object, "/apiVersion")?, text(object, "/kind")?);
    let (group, version) = api_version.split_once('/').unwrap_or(("", api_version));
    Ok(json!({
        "uid": "c0ffee",
        "operation": "CREATE",
        "kind": {"group": group, "version": version, "kind": kind},
        "resource": {"group": group, "version": version, "resource": plural(kind)},
        "namespace": text(object, "/metadata/namespace")?,
        "name": text(object, "/metadata/name")?,
        "userInfo": {"username": "developer"},
        "object": object,
    }))
}

/// A PodDisruptionBudget in `default` over the pods labelled `app: NAME`, with `limit` for the rest of its spec.
pub fn budget(name: &str, (key, limit): (&str, Value)) -> Value {
    json!({
        "apiVersion": "policy/v1",
        "kind": "PodDisruptionBudget",
        "metadata": {"name": name, "namespace": "default"},
        "spec": {key: limit, "selector": {"matchLabels": {"app": name}}},
    })
}

/// A workload in `default` whose pods are labelled `app: NAME` and run `NAME:1`. A DaemonSet ignores `replicas`.
pub fn workload(api_version: &str, kind: &str, name: &str, replicas: u32) -> Value {
    let (labels, containers) = (json!({"app": name}), json!([{"name": name, "image": format!("{name}:1")}]));
    json!({
        "apiVersion": api_version,
        "kind": kind,
        "metadata": {"name": name, "namespace": "default"},
        "spec": {
            "replicas": replicas,
            "selector": {"matchLabels": labels},
            "template": {"metadata": {"labels": labels}, "spec": {"containers": containers}},
        },
    })
}
