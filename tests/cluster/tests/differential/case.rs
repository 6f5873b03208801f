//! What the cluster answered, in the format of the recorded cases, and whether `leeway` answers the same.

use std::collections::BTreeSet;
use std::fs;

use anyhow::{Context, Result};
use serde_json::{Value, json};
use test_cluster::{leeway, run};

/// The time of every case. The generated times lie years before or after it, and before or after any real run.
const NOW: &str = "2040-01-01T00:00:00Z";

pub struct Case(pub Value);

impl Case {
    pub fn admit(id: String, objects: Vec<Value>, request: Value, expect: Value) -> Self {
        let source = "kube-apiserver v1.34.3";
        Self(json!({"id": id, "source": source, "now": NOW, "objects": objects, "request": request, "expect": expect}))
    }

    pub fn budget(id: String, objects: Vec<Value>, expect: Value) -> Self {
        let source = "kube-controller-manager v1.34.3";
        Self(json!({"id": id, "source": source, "now": NOW, "objects": objects, "expect": expect}))
    }

    /// The cluster's answer in a word, to see that the cases reach every sort.
    pub fn outcome(&self) -> String {
        let expect = &self.0["expect"];
        let word = match (&expect["code"], expect["allowed"].as_bool(), expect["status"]["disruptionsAllowed"].as_u64())
        {
            (Value::Number(code), ..) => return code.to_string(),
            (_, Some(true), _) => "allowed",
            (_, Some(false), _) => "denied",
            (.., None) => "fails",
            (.., Some(0)) => "has no room",
            (.., Some(_)) => "has room",
        };
        word.to_owned()
    }

    /// How `leeway` disagrees, if it does.
    pub fn difference(&self) -> Result<Option<String>> {
        let (id, expect) = (&self.0["id"], &self.0["expect"]);
        let answer = if self.0.get("request").is_some() { self.verdict() } else { self.status() };
        let answer = answer.with_context(|| self.0.to_string())?;
        Ok((answer != *expect).then(|| format!("{id}: the cluster says {expect}, and leeway {answer}")))
    }

    fn verdict(&self) -> Result<Value> {
        let folder = tempfile::tempdir()?;
        let review =
            json!({"apiVersion": "admission.k8s.io/v1", "kind": "AdmissionReview", "request": self.0["request"]});
        fs::write(folder.path().join("review.json"), review.to_string())?;
        // The cluster knows no hazards.
        fs::write(folder.path().join("settings.json"), r#"{"failOn": "invalid"}"#)?;
        let answer =
            self.ask(leeway()?.current_dir(&folder).args(["admit", "review.json", "--settings=settings.json"]))?;

        let (response, expect) = (&answer["response"], &self.0["expect"]);
        let mut verdict = json!({"allowed": response["allowed"]});
        if expect.get("code").is_some() {
            verdict["code"] = response["status"].get("code").cloned().unwrap_or(json!(201));
        }
        if let Some(expected) = expect["fields"].as_array() {
            let mut named = fields(&response["status"]);
            // On a create, the API server looks at the metadata only once the spec is valid.
            if self.0["request"]["operation"] == "CREATE"
                && expected.iter().filter_map(Value::as_str).any(|field| field.starts_with("spec"))
            {
                named.retain(|field| field.starts_with("spec"));
            }
            verdict["fields"] = json!(named);
        }
        Ok(verdict)
    }

    fn status(&self) -> Result<Value> {
        let answer = self.ask(leeway()?.arg("budget"))?;
        let budget = answer.pointer("/budgets/0").context("no budget is reported")?;
        Ok(if budget.get("error").is_some() { json!({"fails": true}) } else { numbers(&budget["status"]) })
    }

    fn ask(&self, command: &mut std::process::Command) -> Result<Value> {
        let objects = json!({"apiVersion": "v1", "kind": "List", "items": self.0["objects"]});
        let output = run(command.args(["-", "--pods=given", "-o", "json", "--now", NOW]), &objects.to_string())?;
        serde_json::from_str(&output.stdout).context(output.stderr)
    }
}

/// The paths that a `Status` blames.
pub fn fields(status: &Value) -> BTreeSet<&str> {
    let causes = status["details"]["causes"].as_array().into_iter().flatten();
    causes.filter_map(|cause| cause["field"].as_str()).collect()
}

/// What is compared of a budget's status.
pub fn numbers(status: &Value) -> Value {
    let disrupted: Vec<_> = status["disruptedPods"].as_object().into_iter().flat_map(|pods| pods.keys()).collect();
    let mut numbers = json!({"disruptedPods": disrupted});
    for key in ["expectedPods", "currentHealthy", "desiredHealthy", "disruptionsAllowed"] {
        numbers[key] = status[key].clone();
    }
    json!({"status": numbers})
}

/// The AdmissionRequest for a write of `object`, of the group `policy`, to a `resource`.
pub fn request(resource: Value, object: &Value, old: Option<&Value>) -> Value {
    json!({
        "uid": "differential",
        "kind": {"group": "policy", "version": "v1", "kind": object["kind"]},
        "resource": resource,
        "name": object["metadata"]["name"],
        "namespace": object["metadata"]["namespace"],
        "operation": if old.is_some() { "UPDATE" } else { "CREATE" },
        "userInfo": {"username": "admin"},
        "object": object,
        "oldObject": old,
    })
}

/// An object without the bookkeeping that would only make a case long.
pub fn trimmed(mut object: Value) -> Value {
    if let Some(metadata) = object["metadata"].as_object_mut() {
        metadata.remove("managedFields");
    }
    object
}
