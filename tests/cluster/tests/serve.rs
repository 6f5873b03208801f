//! `leeway serve` as the real API server's webhook, with the manifests and the rights that are shipped.
#![cfg(test)]

use std::fs;

use anyhow::Result;
use serde_json::{Value, json};
use test_cluster::{ControlPlane, Options, Output, Server, budget, creation, leeway, run, until, workload};

const MANIFESTS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../policies/webhook");
const BLOCKS: &str = "[budget-blocks-eviction]";

#[test]
fn it_is_the_api_servers_webhook() -> Result<()> {
    let options = Options { controllers: &[], kubelet: false, users: &["serve"], ..Options::default() };
    let Some(mut cluster) = ControlPlane::start(options)? else { return Ok(()) };
    let server = Server::start(leeway()?, cluster.folder(), &["--context=serve", "--timeout=1m"])?.ready()?;

    without_rights_it_says_what_it_did_not_check(&server)?;
    install(&cluster, &server)?;
    kubectl_gets_a_denial_and_a_warning(&cluster, "web")?;
    only_the_api_server_says_that_a_pod_is_missing(&cluster, &server)?;
    only_kruises_config_map_is_kept(&cluster, &server)?;
    a_definition_that_comes_later_is_picked_up(&cluster, &server)?;

    cluster.restart_api_server()?;
    kubectl_gets_a_denial_and_a_warning(&cluster, "after-restart")?;
    cluster.kubectl("delete deployment web")?.success()?;
    until("a deletion to be seen", || Ok(kept(&server, "deployments.apps")? == Some(2.0)))
}

fn kept(server: &Server, resource: &str) -> Result<Option<f64>> {
    server.metric(&format!("leeway_watch_objects{{resource=\"{resource}\"}}"))
}

fn try_to_create(cluster: &ControlPlane, object: &Value) -> Result<Output> {
    let output = cluster.kubectl_with_input("create --dry-run=server --validate=false -f -", &object.to_string())?;
    // Shown if a wait is in vain.
    print!("{}", output.stderr);
    Ok(output)
}

fn without_rights_it_says_what_it_did_not_check(server: &Server) -> Result<()> {
    let response = server.validate(&creation(&budget("web", ("minAvailable", json!(3))))?)?;
    let warnings = response["warnings"].to_string();
    assert_eq!(response["allowed"], true);
    assert!(warnings.contains("not checked against") && warnings.contains("deployments"), "{warnings}");
    assert!(!warnings.contains("clonesets") && !warnings.contains("budget-selects-nothing"), "{warnings}");
    Ok(())
}

/// Applies the shipped manifests, with the server's address in place of its Service.
fn install(cluster: &ControlPlane, server: &Server) -> Result<()> {
    let applied = cluster.kubectl_with_input("apply -f -", &fs::read_to_string(format!("{MANIFESTS}/server.yaml"))?)?;
    assert_eq!((applied.code, applied.stderr.as_str()), (Some(0), ""));
    cluster.kubectl("create clusterrolebinding serve --clusterrole=leeway-serve --user=serve")?.success()?;

    let authority = server.identity.certificate.display();
    let secret =
        cluster.kubectl(&format!("create secret generic ca --from-file=ca={authority} -o jsonpath={{.data.ca}}"));
    let address = format!("{{url: '{}/validate', caBundle: {}}}", server.url, secret?.success()?);
    for file in ["webhook.yaml", "webhook-pods.yaml"] {
        let manifest = fs::read_to_string(format!("{MANIFESTS}/{file}"))?
            .replace("service: {namespace: leeway, name: leeway, path: /validate}", &address)
            .replace("failurePolicy: Ignore", "failurePolicy: Fail\n    timeoutSeconds: 30");
        cluster.kubectl_with_input("apply -f -", &manifest)?.success()?;
    }
    until("every watch to sync", || {
        let metrics = server.get("/metrics")?.body;
        let watches = || metrics.as_str().unwrap().lines().filter(|line| line.starts_with("leeway_watch_synced"));
        Ok(watches().next().is_some() && watches().all(|line| line.ends_with(" 1")))
    })?;
    run(leeway()?.args(["check", "--fail-on=note", MANIFESTS]), "")?.success().map(drop)
}

/// The warning needs a workload that the server can only know of from its watch.
fn kubectl_gets_a_denial_and_a_warning(cluster: &ControlPlane, name: &str) -> Result<()> {
    until("a denial", || {
        let denied = try_to_create(cluster, &budget(name, ("maxUnavailable", json!(0))))?;
        Ok(denied.code == Some(1) && denied.stderr.contains("denied the request") && denied.stderr.contains(BLOCKS))
    })?;
    cluster.api().create(&workload("apps/v1", "Deployment", name, 3))?;
    until_it_warns_of(cluster, name)?;
    until("silence about a sound budget", || {
        let sound = try_to_create(cluster, &budget(name, ("minAvailable", json!(2))))?;
        Ok(sound.code == Some(0) && sound.stderr.is_empty())
    })
}

fn until_it_warns_of(cluster: &ControlPlane, name: &str) -> Result<()> {
    until("a warning", || {
        let warned = try_to_create(cluster, &budget(name, ("minAvailable", json!(3))))?;
        Ok(warned.code == Some(0) && warned.stderr.starts_with("Warning: ") && warned.stderr.contains(BLOCKS))
    })
}

fn only_the_api_server_says_that_a_pod_is_missing(cluster: &ControlPlane, server: &Server) -> Result<()> {
    let eviction = json!({
        "operation": "CREATE", "namespace": "default", "name": "gone", "subResource": "eviction",
        "kind": {"group": "policy", "kind": "Eviction"}, "resource": {"group": "", "resource": "pods"},
    });
    assert_eq!(server.validate(&eviction)?["status"]["code"], 404);

    // Its watch goes on, and still has no such pod.
    let set_verbs = |verbs| {
        let patch = json!([{"op": "replace", "path": "/rules/0/verbs", "value": verbs}]);
        cluster.kubectl(&format!("patch clusterrole leeway-serve --type=json -p {patch}"))?.success()
    };
    set_verbs(json!(["list", "watch"]))?;
    until("a warning in place of the 404", || {
        let response = server.validate(&eviction)?;
        Ok(response["allowed"] == true && response["warnings"].to_string().contains("not checked against pods"))
    })?;
    set_verbs(json!(["get", "list", "watch"])).map(drop)
}

fn only_kruises_config_map_is_kept(cluster: &ControlPlane, server: &Server) -> Result<()> {
    cluster.create_namespace("kruise-system")?;
    for name in ["other", "kruise-configuration"] {
        cluster.kubectl(&format!("create configmap -n kruise-system {name}"))?.success()?;
    }
    until("the ConfigMap to be seen", || Ok(kept(server, "configmaps")? == Some(1.0)))
}

fn a_definition_that_comes_later_is_picked_up(cluster: &ControlPlane, server: &Server) -> Result<()> {
    cluster.install_crds()?;
    cluster.api().create(&workload("apps.kruise.io/v1alpha1", "CloneSet", "clones", 3))?;
    until("the CloneSet to be seen", || Ok(kept(server, "clonesets.apps.kruise.io")? == Some(1.0)))?;
    until_it_warns_of(cluster, "clones")
}
