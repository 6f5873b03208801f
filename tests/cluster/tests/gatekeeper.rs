//! The ConstraintTemplate, under `opa test`, on replies that the server really gives. No Gatekeeper runs.
#![cfg(test)]

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::Result;
use serde_json::{Map, Value, json};
use test_cluster::{ControlPlane, Options, Server, available, budget, creation, leeway, run, workload};

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../policies/gatekeeper");

fn opa(folder: &Path, arguments: &[&str]) -> Result<String> {
    run(Command::new("opa").current_dir(folder).args(arguments), "")?.success()
}

fn eval(folder: &Path, query: &str, sources: &[&str]) -> Result<Value> {
    Ok(serde_json::from_str(&opa(folder, &[&["eval", "--format=raw", query], sources].concat())?)?)
}

/// Puts the template's Rego and its tests in `folder/policy`, and declares the function that Gatekeeper adds to OPA.
fn lay_out(folder: &Path) -> Result<()> {
    let query = "input.spec.targets[0].code[0].source";
    let source = eval(folder, query, &["--input", &format!("{FOLDER}/template.yaml")])?;
    fs::create_dir(folder.join("policy"))?;
    fs::write(folder.join("policy/template.rego"), source["rego"].as_str().unwrap())?;
    fs::copy(format!("{FOLDER}/template_test.rego"), folder.join("policy/template_test.rego"))?;

    let mut capabilities: Value = serde_json::from_str(&opa(folder, &["capabilities", "--current"])?)?;
    let signature = json!({"type": "function", "args": [{"type": "any"}], "result": {"type": "any"}});
    capabilities["builtins"].as_array_mut().unwrap().push(json!({"name": "external_data", "decl": signature}));
    Ok(fs::write(folder.join("capabilities.json"), capabilities.to_string())?)
}

#[test]
fn the_template_turns_real_replies_into_violations() -> Result<()> {
    let options = Options { controllers: &[], kubelet: false, ..Options::default() };
    let (true, Some(cluster)) = (available(&["opa"])?, ControlPlane::start(options)?) else { return Ok(()) };
    cluster.api().create(&workload("apps/v1", "Deployment", "web", 3))?;
    let folder = cluster.folder();
    let server = Server::start(leeway()?, folder, &[])?.ready()?;
    lay_out(folder)?;

    let blocking = creation(&budget("web", ("maxUnavailable", json!(0))))?;
    let mut data = json!({"reviews": {
        "sound": creation(&budget("web", ("maxUnavailable", json!(1))))?,
        "tight": creation(&budget("web", ("minAvailable", json!(3))))?,
        "blocking": blocking,
        "audited": {
            "uid": "", "operation": "", "kind": blocking["kind"], "object": blocking["object"], "oldObject": null,
            "resource": {"group": "", "version": "", "resource": ""}, "userInfo": {}, "options": null,
        },
        "malformed": {"kind": 7},
    }});
    fs::write(folder.join("policy/data.json"), data.to_string())?;
    data["keys"] = eval(folder, "data.leeway_test.keys", &["--capabilities=capabilities.json", "--data=policy"])?;

    let exchange = |request: Value| {
        let (version, kind) = ("externaldata.gatekeeper.sh/v1beta1", "ProviderRequest");
        let body = json!({"apiVersion": version, "kind": kind, "request": request});
        let reply = server.post("/gatekeeper", &body.to_string()).unwrap();
        json!({"status": reply.code, "body": reply.body})
    };
    let keys = data["keys"].as_object().unwrap().iter();
    let mut exchanges: Map<_, _> = keys.map(|(name, key)| (name.clone(), exchange(json!({"keys": [key]})))).collect();
    exchanges.insert("refused".into(), exchange(json!("no keys")));
    data["exchanges"] = exchanges.into();
    fs::write(folder.join("policy/data.json"), data.to_string())?;

    let report = opa(folder, &["test", "--capabilities=capabilities.json", "--timeout=3m", "policy"])?;
    let tests = fs::read_to_string(folder.join("policy/template_test.rego"))?.matches("\ntest_").count();
    assert_eq!(report.trim(), format!("PASS: {tests}/{tests}"));
    Ok(())
}
