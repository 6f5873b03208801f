//! A stand-in for the scheduler and the kubelets: it binds pods, turns them ready and finishes their deletion.

use std::collections::HashMap;
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use serde_json::{Value, json};

use crate::api::{Api, object_path, text};

/// A pod with this word in the name of an image runs, but never turns ready.
pub const NEVER_READY: &str = "never-ready";

/// If a StatefulSet's pod is back under its name before the disruption controller has seen it go, its budget counts
/// it as disrupted for two minutes.
const SHUTDOWN: Duration = Duration::from_secs(2);

/// Where the DaemonSet controller names a pod's node.
const PINNED_NODE: &str = "/spec/affinity/nodeAffinity/requiredDuringSchedulingIgnoredDuringExecution\
                           /nodeSelectorTerms/0/matchFields/0/values/0";

pub(crate) struct Kubelet {
    api: Api,
    /// The resource version up to which pods have been seen; 0 starts over.
    seen: u64,
    /// The pods that need more work, by uid, and since when each has been as it is.
    waiting: HashMap<String, (Value, Instant)>,
    bound: usize,
}

impl Kubelet {
    /// Works on a thread of its own until the result is dropped.
    pub(crate) fn spawn(api: Api) -> Sender<()> {
        let (handle, dropped) = mpsc::channel();
        let mut kubelet = Self { api, seen: 0, waiting: HashMap::new(), bound: 0 };
        thread::spawn(move || {
            while dropped.recv_timeout(Duration::from_millis(50)) == Err(RecvTimeoutError::Timeout) {
                // The API server may be restarting.
                if kubelet.work_for_a_second().is_err() {
                    kubelet.seen = 0;
                }
            }
        });
        handle
    }

    fn work_for_a_second(&mut self) -> Result<()> {
        for event in self.api.watch(&format!("/api/v1/pods?watch=1&timeoutSeconds=1&resourceVersion={}", self.seen))? {
            let event = event?;
            let pod = event.get("object").context("an event without an object")?;
            let uid = text(pod, "/metadata/uid")?;
            self.seen = self.seen.max(text(pod, "/metadata/resourceVersion")?.parse()?);
            self.waiting.remove(uid);
            if text(&event, "/type")? != "DELETED" {
                self.visit(pod.clone(), Instant::now())?;
            }
        }
        std::mem::take(&mut self.waiting).into_values().try_for_each(|(pod, since)| self.visit(pod, since))
    }

    fn visit(&mut self, pod: Value, since: Instant) -> Result<()> {
        if !self.advance(&pod, since)? {
            self.waiting.insert(text(&pod, "/metadata/uid")?.to_owned(), (pod, since));
        }
        Ok(())
    }

    /// Takes a pod one step on. Returns false if that must be tried again later.
    fn advance(&mut self, pod: &Value, since: Instant) -> Result<bool> {
        let (path, uid) = (object_path(pod)?, text(pod, "/metadata/uid")?);
        let reply = if pod.pointer("/metadata/deletionTimestamp").is_some() {
            if since.elapsed() < SHUTDOWN {
                return Ok(false);
            }
            self.api.send("DELETE", &path, &json!({"gracePeriodSeconds": 0, "preconditions": {"uid": uid}}))?
        } else if pod.pointer("/spec/nodeName").is_none() {
            let Some(node) = self.choose_node(pod)? else { return Ok(false) };
            let metadata = json!({"name": text(pod, "/metadata/name")?, "uid": uid});
            self.api.send(
                "POST",
                &format!("{path}/binding"),
                &json!({"metadata": metadata, "target": {"name": node}}),
            )?
        } else if text(pod, "/status/phase")? == "Pending" {
            self.api.send("PATCH", &format!("{path}/status"), &running(pod)?)?
        } else {
            return Ok(true);
        };
        // A pod that has gone or changed meanwhile comes with an event of its own.
        Ok(reply.is_success() || matches!(reply.code, 404 | 409 | 422))
    }

    /// The nodes that are not cordoned take turns. Taints and selectors play no part.
    fn choose_node(&mut self, pod: &Value) -> Result<Option<Value>> {
        if let Some(node) = pod.pointer(PINNED_NODE) {
            return Ok(Some(node.clone()));
        }
        let nodes = self.api.list("/api/v1/nodes?fieldSelector=spec.unschedulable=false")?;
        let turn = self.bound.checked_rem(nodes.len());
        self.bound += 1;
        Ok(turn.and_then(|turn| nodes.get(turn)?.pointer("/metadata/name").cloned()))
    }
}

/// The patch that starts a pod.
fn running(pod: &Value) -> Result<Value> {
    let containers = pod.pointer("/spec/containers").and_then(Value::as_array).into_iter().flatten();
    let is_broken = containers.flat_map(|container| text(container, "/image")).any(|image| image.contains(NEVER_READY));
    let ready = json!({
        "type": "Ready",
        "status": if is_broken { "False" } else { "True" },
        "lastTransitionTime": text(pod, "/metadata/creationTimestamp")?,
    });
    Ok(json!({"metadata": {"uid": text(pod, "/metadata/uid")?}, "status": {"phase": "Running", "conditions": [ready]}}))
}
