//! `--live`, against real controllers.
#![cfg(test)]

use std::fs;
use std::process::Command;

use anyhow::Result;
use serde_json::{Value, json};
use test_cluster::{ControlPlane, NEVER_READY, Options, Output, Relay, budget, creation, leeway, run, until, workload};

#[test]
fn it_reads_a_cluster() -> Result<()> {
    let Some(cluster) = ControlPlane::start(Options { users: &["guest"], ..Options::default() })? else {
        return Ok(());
    };
    budgets_agree_with_the_controller(&cluster)?;
    files_are_laid_over_it(&cluster)?;
    namespaces_and_pages_are_followed(&cluster)?;
    a_forbidden_kind_is_named_and_decides_nothing(&cluster)?;
    it_is_a_kubectl_plugin(&cluster)
}

#[test]
fn it_rolls_workloads_back() -> Result<()> {
    let Some(cluster) = ControlPlane::start(Options::default())? else { return Ok(()) };
    for (kind, name) in [("StatefulSet", "db"), ("DaemonSet", "agent"), ("Deployment", "web")] {
        cluster.api().create(&workload("apps/v1", kind, name, 2))?;
    }
    let targets = ["statefulset/db", "daemonset/agent", "deployment/web"];
    live(&cluster, "status --wait")?.success()?;
    targets.iter().try_for_each(|target| set_image(&cluster, target, "new:2"))?;
    live(&cluster, "status --wait")?.success()?;
    for target in targets {
        let status = cluster.kubectl(&format!("rollout status {target} --watch=false"))?.success()?;
        assert!(!status.contains("Waiting"), "{status}");
        without_commit_nothing_changes(&cluster, target)?;
    }
    let relay = Relay::start(&cluster)?;
    it_outlasts_conflicts(&relay, "statefulset/db", 2)?;
    it_outlasts_conflicts(&relay, "daemonset/agent", 3)?;
    a_custom_resource_is_guarded_too(&relay)?;
    it_gives_up(&relay, "deployment/web")?;
    waiting_ends_at_the_timeout(&cluster, "deployment/web")
}

fn command(cluster: &ControlPlane, arguments: &str) -> Result<Command> {
    let mut leeway = leeway()?;
    leeway.current_dir(cluster.folder()).env("KUBECONFIG", cluster.kubeconfig());
    leeway.args(arguments.split_whitespace()).arg("--live");
    Ok(leeway)
}

fn live(cluster: &ControlPlane, arguments: &str) -> Result<Output> {
    run(&mut command(cluster, arguments)?, "")
}

fn answer(cluster: &ControlPlane, arguments: &str) -> Result<Value> {
    let output = live(cluster, &format!("{arguments} -o json"))?;
    assert!(matches!(output.code, Some(0 | 1)), "{output:?}");
    Ok(serde_json::from_str(&output.stdout)?)
}

fn column(rows: &Value, key: &str) -> Vec<Value> {
    rows.as_array().unwrap().iter().map(|row| row[key].clone()).collect()
}

fn set_image(cluster: &ControlPlane, target: &str, image: &str) -> Result<()> {
    cluster.kubectl(&format!("set image {target} *={image}"))?.success().map(drop)
}

/// A custom kind that keeps its size somewhere unusual.
const OPERATED: &str = "
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: rings.example.com}
spec:
  group: example.com
  scope: Namespaced
  names: {kind: Ring, plural: rings}
  versions:
    - name: v1
      served: true
      storage: true
      subresources: {scale: {specReplicasPath: .spec.size, statusReplicasPath: .status.size}}
      schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}
";

fn owned_by(owner: &Value, name: &str) -> Value {
    let (api_version, kind, meta) = (&owner["apiVersion"], &owner["kind"], &owner["metadata"]);
    let reference =
        json!({"apiVersion": api_version, "kind": kind, "name": meta["name"], "uid": meta["uid"], "controller": true});
    json!({"name": name, "namespace": "default", "labels": {"app": meta["name"]}, "ownerReferences": [reference]})
}

fn budgets_agree_with_the_controller(cluster: &ControlPlane) -> Result<()> {
    let api = cluster.api();
    cluster.kubectl_with_input("create -f -", OPERATED)?.success()?;
    cluster.kubectl("wait --for=condition=Established --timeout=3m crd/rings.example.com")?.success()?;
    let metadata = json!({"name": "ring", "namespace": "default"});
    let ring = api
        .create(&json!({"apiVersion": "example.com/v1", "kind": "Ring", "metadata": metadata, "spec": {"size": 3}}))?;
    for name in ["ring-a", "ring-b"] {
        let spec = json!({"containers": [{"name": "ring", "image": "ring:1"}]});
        api.create(&json!({"apiVersion": "v1", "kind": "Pod", "metadata": owned_by(&ring, name), "spec": spec}))?;
    }
    api.create(&budget("ring", ("maxUnavailable", json!(2))))?;
    for (kind, name, replicas, limit) in [
        ("Deployment", "web", 5, ("minAvailable", json!("50%"))),
        ("StatefulSet", "db", 3, ("minAvailable", json!(3))),
        ("Deployment", NEVER_READY, 2, ("maxUnavailable", json!(1))),
    ] {
        api.create(&workload("apps/v1", kind, name, replicas))?;
        api.create(&budget(name, limit))?;
    }

    let numbers = |budgets: &Value| -> Vec<_> {
        let keys = ["expectedPods", "currentHealthy", "desiredHealthy", "disruptionsAllowed"];
        column(budgets, "status").iter().map(|status| keys.map(|key| status[key].as_i64().unwrap_or(-1))).collect()
    };
    // In the order of their names: db, never-ready, ring, web.
    let expected = [[3, 3, 3, 0], [2, 0, 1, 0], [3, 2, 1, 1], [5, 5, 3, 2]];
    until("the controller", || Ok(numbers(&api.list("/apis/policy/v1/poddisruptionbudgets")?.into()) == expected))?;
    assert_eq!(numbers(&answer(cluster, "budget")?["budgets"]), expected);

    let blocked = column(&answer(cluster, "drain --all")?["blocked"], "pod");
    assert!(blocked.contains(&json!("default/db-0")), "{blocked:?}");
    let findings = answer(cluster, "check")?["findings"].clone();
    assert!(column(&findings, "rule").contains(&json!("budget-blocks-eviction")), "{findings}");
    assert!(column(&findings, "file").iter().all(Value::is_null), "{findings}");
    Ok(())
}

fn files_are_laid_over_it(cluster: &ControlPlane) -> Result<()> {
    fs::write(cluster.folder().join("tight.json"), budget("web", ("minAvailable", json!(5))).to_string())?;
    let budgets = answer(cluster, "budget tight.json")?["budgets"].clone();
    assert_eq!((&budgets[3]["name"], &budgets[3]["status"]["disruptionsAllowed"]), (&json!("web"), &json!(0)));
    let findings = answer(cluster, "check tight.json")?["findings"].clone();
    let in_file: Vec<_> = findings.as_array().unwrap().iter().filter(|found| found["file"] == "tight.json").collect();
    assert_eq!(in_file.iter().map(|found| &found["rule"]).collect::<Vec<_>>(), ["budget-blocks-eviction"]);

    let mut release = workload("apps/v1", "Deployment", "web", 5);
    release["spec"]["template"]["spec"]["containers"][0]["image"] = json!("web:2");
    fs::write(cluster.folder().join("release.json"), release.to_string())?;
    let rollout = &answer(cluster, "rollout --apply release.json")?["rollouts"][0];
    assert_eq!((&rollout["completes"], &rollout["replaced"]), (&json!(true), &json!(5)), "{rollout}");

    let review = json!({"request": creation(&budget("twin", ("minAvailable", json!(1))))?});
    fs::write(cluster.folder().join("review.json"), review.to_string())?;
    assert!(live(cluster, "admit review.json")?.success()?.contains("[budget-selects-nothing]"));
    assert!(live(cluster, "spread")?.success()?.contains("no WorkloadSpreads"));
    Ok(())
}

fn namespaces_and_pages_are_followed(cluster: &ControlPlane) -> Result<()> {
    cluster.create_namespace("many")?;
    // One more than a page. Nothing watches these, so they cost the control plane little.
    for number in 0..501 {
        let mut idle = workload("v1", "ReplicationController", &format!("idle-{number}"), 0);
        (idle["metadata"]["namespace"], idle["spec"]["selector"]) = (json!("many"), Value::Null);
        cluster.api().create(&idle)?;
    }
    let count = |arguments| anyhow::Ok(column(&answer(cluster, arguments)?["workloads"], "name").len());
    assert_eq!([count("status")?, count("status -n many")?, count("status -A")?], [5, 501, 506]);

    cluster.kubectl("config set-context elsewhere --cluster=test --user=admin --namespace=many")?.success()?;
    assert_eq!(count("status --context elsewhere")?, 501);
    assert_eq!(answer(cluster, "drain --all --context elsewhere")?["completes"], false);
    assert!(live(cluster, "check -n nowhere")?.stderr.contains("nothing was found in the namespace `nowhere`"));
    Ok(())
}

fn a_forbidden_kind_is_named_and_decides_nothing(cluster: &ControlPlane) -> Result<()> {
    let as_guest = |arguments: &str| live(cluster, &format!("{arguments} --context guest"));
    let grant = |resource: &str| {
        cluster.kubectl(&format!("create clusterrole {resource} --verb=list --resource={resource}"))?.success()?;
        cluster
            .kubectl(&format!("create clusterrolebinding {resource} --clusterrole={resource} --user=guest"))?
            .success()?;
        until("the grant", || Ok(cluster.kubectl(&format!("--context guest get -A {resource}"))?.code == Some(0)))
    };
    assert_eq!(as_guest("check")?.code, Some(2));

    grant("poddisruptionbudgets")?;
    let drain = as_guest("drain --all")?;
    assert_eq!((drain.code, drain.stdout.as_str()), (Some(2), ""));
    assert!(drain.stderr.contains("listing pods in the whole cluster is forbidden"), "{}", drain.stderr);
    assert!(!drain.stderr.contains("kruise"), "an absent kind is not a forbidden one: {}", drain.stderr);
    let check = answer(cluster, "check --context guest")?;
    assert_eq!(check["findings"], json!([]));
    assert!(column(&check["notChecked"], "rule").contains(&json!("budget-blocks-eviction")), "{check}");

    grant("pods")?;
    assert_eq!(as_guest("drain --all")?.code, Some(2));
    let budgets = answer(cluster, "budget --context guest")?;
    assert_eq!(column(&budgets["budgets"], "name"), ["db"], "only a whole number of pods needs no owner");
    assert_eq!(column(&budgets["notChecked"], "count"), [2, 1]);
    Ok(())
}

fn it_is_a_kubectl_plugin(cluster: &ControlPlane) -> Result<()> {
    std::os::unix::fs::symlink(leeway()?.get_program(), cluster.folder().join("kubectl-leeway"))?;
    let path = format!("{}:{}", cluster.folder().display(), std::env::var("PATH")?);
    let plugin = |arguments: &[&str]| {
        let mut kubectl = Command::new("kubectl");
        run(kubectl.env("PATH", &path).env("KUBECONFIG", cluster.kubeconfig()).arg("leeway").args(arguments), "")?
            .success()
    };
    assert!(plugin(&["budget", "--live"])?.contains("pdb/web"));
    assert!(plugin(&["budget", "--help"])?.contains("Usage: kubectl leeway budget"));
    Ok(())
}

fn get(cluster: &ControlPlane, what: &str, field: &str) -> Result<String> {
    cluster.kubectl(&format!("get {what} -o jsonpath={{{field}}}"))?.success()
}

fn image(cluster: &ControlPlane, target: &str) -> Result<String> {
    get(cluster, target, ".spec.template.spec.containers[0].image")
}

fn annotate(cluster: &ControlPlane, target: &str, turn: usize) {
    cluster.kubectl(&format!("annotate --overwrite {target} rival={turn}")).and_then(Output::success).unwrap();
}

fn without_commit_nothing_changes(cluster: &ControlPlane, target: &str) -> Result<()> {
    let before = get(cluster, target, ".metadata.generation")?;
    assert_eq!(column(&answer(cluster, &format!("history {target}"))?["revisions"], "revision"), [1, 2]);
    assert_eq!(answer(cluster, &format!("undo {target}"))?["outcome"], "rolledBack");
    assert_eq!((get(cluster, target, ".metadata.generation")?, image(cluster, target)?), (before, "new:2".into()));
    Ok(())
}

fn it_outlasts_conflicts(relay: &Relay, target: &str, pods: usize) -> Result<()> {
    let (cluster, (_, name)) = (relay.cluster, target.split_once('/').unwrap());
    let undo = command(cluster, &format!("undo {target} --commit --wait -o json"))?;
    let (output, conflicts) = relay.run(undo, |turn| {
        if turn < 3 {
            annotate(cluster, target, turn)
        }
    })?;
    let undo: Value = serde_json::from_str(&output.success()?)?;
    assert_eq!([&undo["committed"], &undo["settled"]], [true, true]);
    assert!(conflicts >= 3, "{conflicts} conflicts");

    // There is no waiting here: `--wait` has done that.
    let images = get(cluster, &format!("pods -l app={name}"), ".items[*].spec.containers[0].image")?;
    assert_eq!(images, vec![format!("{name}:1"); pods].join(" "));
    assert_eq!(get(cluster, target, ".metadata.annotations.rival")?, "2");
    assert_eq!(column(&answer(cluster, &format!("history {target}"))?["revisions"], "revision"), [2, 3]);
    Ok(())
}

fn a_custom_resource_is_guarded_too(relay: &Relay) -> Result<()> {
    let (cluster, target) = (relay.cluster, "cloneset/clones");
    cluster.install_crds()?;
    let clones = cluster.api().create(&workload("apps.kruise.io/v1alpha1", "CloneSet", "clones", 1))?;
    let mut template = clones["spec"]["template"].clone();
    template["spec"]["containers"][0]["image"] = json!("clones:0");
    cluster.api().create(&json!({
        "apiVersion": "apps/v1", "kind": "ControllerRevision", "metadata": owned_by(&clones, "clones-0"),
        "revision": 1, "data": {"spec": {"template": template}},
    }))?;
    until("discovery", || Ok(live(cluster, &format!("history {target}"))?.code == Some(0)))?;

    let undo = command(cluster, &format!("undo {target} --to-revision 1 --commit"))?;
    let (output, conflicts) = relay.run(undo, |turn| {
        if turn == 0 {
            annotate(cluster, target, turn)
        }
    })?;
    output.success()?;
    assert_eq!((conflicts, image(cluster, target)?), (1, "clones:0".into()));
    Ok(())
}

fn it_gives_up(relay: &Relay, target: &str) -> Result<()> {
    let cluster = relay.cluster;
    let undo = command(cluster, &format!("undo {target} --commit --timeout 1s"))?;
    let (output, _) = relay.run(undo, |turn| annotate(cluster, target, turn))?;
    assert!(output.code == Some(1) && output.stderr.contains("until the time was up"), "{output:?}");
    assert_eq!(image(cluster, target)?, "new:2");

    let undo = command(cluster, &format!("undo {target} --commit"))?;
    let (output, conflicts) = relay.run(undo, |_| set_image(cluster, target, NEVER_READY).unwrap())?;
    assert!(output.code == Some(1) && output.stderr.contains("its template has changed"), "{output:?}");
    assert_eq!((conflicts, image(cluster, target)?), (1, NEVER_READY.into()));
    Ok(())
}

fn waiting_ends_at_the_timeout(cluster: &ControlPlane, stuck: &str) -> Result<()> {
    until("the third revision", || Ok(answer(cluster, &format!("history {stuck}"))?["revisions"][2].is_object()))?;
    live(cluster, &format!("undo {stuck} --commit --wait"))?.success()?;
    assert_eq!(image(cluster, stuck)?, "new:2");

    // On a slow machine the time can run out during a conflict with the controller, before anything is written.
    let undo = format!("undo {stuck} --to-revision 3 --commit --wait --timeout 2s");
    until("a rollback that does not settle", || Ok(answer(cluster, &undo)?["settled"] == false))?;
    assert_eq!(live(cluster, "status --wait --timeout 1s")?.code, Some(1));
    Ok(())
}
