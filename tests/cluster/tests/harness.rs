//! The control plane does what the other tests rely on.

use anyhow::Result;
use serde_json::Value;
use test_cluster::{ControlPlane, NEVER_READY, Options, until};

#[test]
fn it_runs_pods_guards_access_and_outlives_a_restart() -> Result<()> {
    let options = Options { users: &["guest"], ..Options::default() };
    let Some(mut cluster) = ControlPlane::start(options)? else { return Ok(()) };
    cluster.install_crds()?;
    cluster.kubectl("get workloadspreads,pub,clonesets,asts,cpms,machines")?.success()?;
    assert_eq!(cluster.api_as("guest").send("GET", "/api/v1/pods", &Value::Null)?.code, 403);
    assert!(cluster.kubectl("--context guest get pods")?.stderr.contains("Forbidden"));

    cluster.kubectl("create deployment web --image=web:1 --replicas=3")?.success()?;
    cluster.kubectl("rollout status deployment/web --timeout=3m")?.success()?;
    cluster.restart_api_server()?;
    cluster.kubectl("drain node-1 --timeout=3m")?.success()?;
    cluster.kubectl(&format!("set image deployment/web web=web:{NEVER_READY}"))?.success()?;
    until("three ready pods and one that is not", || {
        let pods = cluster.api().list("/api/v1/pods?fieldSelector=status.phase=Running,spec.nodeName!=node-1")?;
        let ready = pods.iter().filter(|pod| pod["status"]["conditions"][0]["status"] == "True");
        Ok((pods.len(), ready.count()) == (4, 3))
    })?;

    let (api, folder) = (cluster.api().clone(), cluster.folder().to_owned());
    drop(cluster);
    assert!(api.get("/readyz").is_err() && !folder.exists());
    Ok(())
}
