//! Drains, rollouts, revisions and statuses, from a real snapshot and from manifests alone.

use leeway::{
    Cluster, DrainError, Ending, File, Input, Kubectl, Nodes, Outcome, PodMode, Rollout, RolloutError, Settings,
    Target, TargetError,
};
use serde_json::Value;

use crate::manifests::*;
use crate::{cluster, now, read};

fn snapshot() -> String {
    std::io::read_to_string(flate2::read::GzDecoder::new(
        std::fs::File::open("benches/inputs/snapshot.json.gz").unwrap(),
    ))
    .unwrap()
}

fn play(before: &str, change: &str, new_pods_ready: bool) -> Result<Vec<Rollout>, RolloutError> {
    leeway::rollout(&cluster(before), &read(change), new_pods_ready, &Settings::default(), now())
        .map(|played| played.rollouts)
}

fn with_new_image(manifest: &str) -> String {
    manifest.replace("image: web", "image: next")
}

#[test]
fn applying_a_snapshots_workloads_again_replaces_only_what_changed() {
    let snapshot = snapshot();
    let items: Value = snapshot.parse().unwrap();
    let as_written = |item: &Value| {
        let mut manifest: Value = item["metadata"]["annotations"]["kubectl.kubernetes.io/last-applied-configuration"]
            .as_str()?
            .parse()
            .unwrap();
        manifest["spec"].as_object_mut()?.remove("replicas");
        (manifest["kind"] == item["kind"] && manifest["spec"].get("template").is_some()).then_some(manifest)
    };
    let manifests: Vec<_> = items["items"].as_array().unwrap().iter().filter_map(as_written).collect();
    let replaced = |manifests: &[Value]| {
        let rollouts = play(&snapshot, &Value::from(manifests).to_string(), true).unwrap();
        assert_eq!(rollouts.len(), 9);
        rollouts
            .into_iter()
            .filter(|rollout| rollout.replaced > 0)
            .map(|rollout| rollout.object.name.to_string())
            .collect::<Vec<_>>()
    };
    assert_eq!(replaced(&manifests), [""; 0]);
    for index in 0..manifests.len() {
        let mut changed = manifests.clone();
        changed[index]["spec"]["template"]["spec"]["containers"][0]["image"] = "other:1".into();
        assert_eq!(replaced(&changed), [changed[index]["metadata"]["name"].as_str().unwrap()]);
    }
}

#[test]
fn a_rollout_says_whether_it_is_held_or_stuck() {
    let ending = |kind, spec, more: &str, new_pods_ready| {
        let before = workload(kind, "web", spec);
        play(&(before.clone() + more), &with_new_image(&before), new_pods_ready).unwrap().remove(0).ending
    };
    let is_held = |ending, words| matches!(ending, Ending::Held(why) if why.contains(words));
    let is_stuck = |ending, words| matches!(ending, Ending::Stuck(why) if why.contains(words));
    assert_eq!(ending("DaemonSet", "", &(node("a", "a") + &node("b", "a")), true), Ending::Completes);
    assert!(is_held(ending("Deployment", "paused: true", "", true), "paused"));
    assert!(is_held(ending("DaemonSet", "updateStrategy: {type: OnDelete}", "", true), "OnDelete"));
    assert!(is_held(ending("CloneSet", "replicas: 3, updateStrategy: {partition: 1}", "", true), "partition keeps 1"));
    assert!(is_stuck(
        ending("StatefulSet", "replicas: 3, updateStrategy: {rollingUpdate: {partition: 1}}", "", false),
        "1 new pod"
    ));
    assert!(is_stuck(
        ending("StatefulSet", "replicas: 3", &kruise_budget("maxUnavailable: 0"), true),
        "PodUnavailableBudget `web` has no room"
    ));
}

#[test]
fn the_largest_workloads_are_summarised_or_refused() {
    let largest = web(2_147_483_647);
    assert!(play(&largest, &with_new_image(&largest), true).unwrap()[0].completes);
    assert!(matches!(play(&web_set(2_147_483_647), &web_set(3), true), Err(RolloutError::TooLong(_))));
    let drain = leeway::drain(
        &cluster(&(largest.clone() + &budget("maxUnavailable: 1"))),
        &Nodes::All,
        false,
        &Settings::default(),
        now(),
    );
    assert_eq!(drain.unwrap().workloads[0].fewest_ready, 2_147_483_646);
    let spreads = leeway::spreads(
        &cluster(
            &(largest + &autoscaler(1, 2_147_483_647) + &spread("subsets: [{name: a, maxReplicas: 1000}, {name: b}]")),
        ),
        None,
    );
    let sizes: Vec<_> = spreads.spreads[0].changes.iter().map(|change| change.replicas).collect();
    assert_eq!(sizes, [1, 1001, 2_147_483_647]);
}

#[test]
fn a_blocked_drain_names_the_sum_the_holders_and_the_remedy() {
    let drain = |text: String, node: &str| {
        leeway::drain(&cluster(&text), &Nodes::Named(vec![node.to_owned()]), false, &Settings::default(), now())
    };
    let short = web_set(3)
        + &set_pods(&[READY, READY])
        + &pod("web-2", &owned_by("apps/v1", "StatefulSet", "web"), UNREADY).replace("nodeName: a", "nodeName: b");
    let cause = drain(short.clone() + &budget("maxUnavailable: 1"), "a").unwrap().causes.remove(0);
    assert_eq!((cause.pods, cause.kubectl, cause.remedy.as_str()), (2, Kubectl::Hangs, "repair or delete `web-2`"));
    assert!(cause.why.ends_with("`maxUnavailable: 1` of 3 pods keeps 2 and 2 are healthy, so none can go"));
    assert_eq!(
        drain(short, "bb").unwrap_err(),
        DrainError::UnknownNode { name: "bb".to_owned(), nearest: "b".to_owned() }
    );
    assert_eq!(drain(web(3), "a").unwrap_err(), DrainError::NoPlacement);
}

#[test]
fn a_drain_says_what_it_had_no_pods_for() {
    let text = pod("debug", "", "phase: Succeeded").replace("app: web", "") + &web(1) + &budget("minAvailable: 1");
    let assumptions =
        leeway::drain(&cluster(&text), &Nodes::All, false, &Settings::default(), now()).unwrap().assumptions.join("\n");
    assert!(assumptions.contains("Deployment default/web") && assumptions.contains("PodDisruptionBudget default/web"));
}

#[test]
fn a_snapshot_without_owners_falls_back_on_the_clusters_own_count() {
    let text = set_pods(&[READY; 3]) + &budget("maxUnavailable: 1");
    let completes =
        |text: &str| leeway::drain(&cluster(text), &Nodes::All, false, &Settings::default(), now()).unwrap().completes;
    assert!(!completes(&text));
    assert!(completes(&(text + "status: {expectedPods: 3, disruptionsAllowed: 1}\n")));
}

#[test]
fn an_undo_says_beforehand_which_pod_must_be_deleted_by_hand() {
    let revision = |name, number, image| {
        let template = format!(
            "{{metadata: {{labels: {{app: web, team: shop}}}}, spec: {{containers: [{{name: main, image: {image}}}]}}}}"
        );
        let metadata = format!("name: {name}, {}", owned_by("apps/v1", "StatefulSet", "web"));
        object("apps/v1", "ControllerRevision", &metadata, "")
            + &format!("revision: {number}\ndata: {{spec: {{template: {template}}}}}\n")
    };
    let pod = set_pods(&[UNREADY]).replace("{app: web}", "{controller-revision-hash: web-bad}");
    let cluster = cluster(&(web_set(1) + &revision("web-good", 1, "old") + &revision("web-bad", 2, "web") + &pod));
    let undo = |to| {
        leeway::undo(&cluster, &Target { path: "sts/web".to_owned(), namespace: None }, to, &Settings::default(), now())
            .unwrap()
    };
    assert_eq!(undo(0).rollout.unwrap().delete_by_hand, ["web-0"]);
    assert_eq!(undo(2).outcome, Outcome::Skipped);
    assert_eq!(undo(7).message, "there is no revision 7; there are 2 and 1");
}

#[test]
fn a_name_must_lead_to_one_workload() {
    let cluster = cluster(&(web_set(1) + &workload("AdvancedStatefulSet", "web", "")));
    let history =
        |path: &str| leeway::history(&cluster, &Target { path: path.to_owned(), namespace: None }).map(|_| ());
    assert_eq!([history("sts/web"), history("statefulsets.apps.kruise.io/web")], [Ok(()), Ok(())]);
    assert!(
        matches!(history("statefulset/web"), Err(TargetError::Ambiguous { candidates, .. }) if candidates.len() == 2)
    );
    assert!(matches!(history("sts/wbe"), Err(TargetError::NotFound { nearest: Some(name), .. }) if name == "web"));
    assert!(matches!(history("web"), Err(TargetError::Malformed(_))));
}

#[test]
fn a_workload_has_settled_when_its_status_says_so() {
    let why = |kind, spec, status| {
        let text = workload(kind, "web", spec).replace("{name: web}", "{name: web, generation: 2}")
            + &format!("status: {{observedGeneration: 2, {status}}}\n");
        leeway::status(&cluster(&text)).workloads.remove(0).why.unwrap_or_default()
    };
    assert_eq!(why("ReplicaSet", "replicas: 2", "replicas: 2"), "");
    assert_eq!(why("ReplicaSet", "replicas: 2", "replicas: 3"), "1 pod yet to go");
    assert_eq!(
        why("ReplicaSet", "replicas: 2", "replicas: 2, observedGeneration: 1"),
        "its controller has seen generation 1 of 2"
    );
    assert_eq!(
        why("Deployment", "replicas: 2", "replicas: 2, updatedReplicas: 2, availableReplicas: 1"),
        "1 of 2 pods are available"
    );
    assert_eq!(why("DaemonSet", "", "desiredNumberScheduled: 3, updatedNumberScheduled: 2"), "2 of 3 pods are updated");
    assert_eq!(
        why(
            "StatefulSet",
            "replicas: 3, updateStrategy: {rollingUpdate: {partition: 2}}",
            "readyReplicas: 3, updatedReplicas: 1"
        ),
        ""
    );
    assert_eq!(why("CloneSet", "replicas: 3", "readyReplicas: 3, updatedReplicas: 1"), "1 of 3 pods are updated");
}

#[test]
fn a_change_that_the_cluster_refuses_is_not_played() {
    let claims = |claim| format!("volumeClaimTemplates: [{{{claim}}}]");
    let claim = "metadata: {name: data}, spec: {resources: {requests: {storage: 1Gi}}}";
    let refused = |kind, from, to| {
        let before = workload(kind, "web", &format!("serviceName: web, {}", claims(claim)));
        let change = read(&with_new_image(&before).replace(from, to));
        let answer = leeway::rollout(&cluster(&before), &change, true, &Settings::default(), now()).unwrap();
        assert_eq!(answer.rollouts.len() + answer.refused.len(), 1);
        answer.refused.first().map(|finding| finding.field.clone()).unwrap_or_default()
    };
    let narrower = ("matchLabels: {app: web", "matchLabels: {team: shop, app: web");
    for (kind, (from, to), field) in [
        ("Deployment", narrower, "spec.selector"),
        ("CloneSet", narrower, "spec"),
        ("DaemonSet", ("{labels: {app: web", "{labels: {app: next"), "spec.template.metadata.labels"),
        ("StatefulSet", ("serviceName: web", "serviceName: next"), "spec"),
        ("StatefulSet", ("serviceName: web", "podManagementPolicy: Parallel"), "spec"),
        ("StatefulSet", ("serviceName: web", "podManagementPolicy: OrderedReady"), ""),
        ("StatefulSet", ("1Gi", "2Gi"), "spec"),
        ("StatefulSet", ("name: data", "name: data, labels: {chart: web-2}"), "spec"),
        ("StatefulSet", ("1Gi}}", "1024Mi}}, volumeMode: Filesystem"), ""),
        ("AdvancedStatefulSet", ("1Gi", "2Gi"), ""),
    ] {
        assert_eq!(refused(kind, from, to), field, "{kind}: {to}");
    }
}

#[test]
fn a_change_without_a_namespace_names_its_namesake_elsewhere() {
    let before = web(2).replace("name: web}", "name: web, namespace: shop}");
    let assumed = |change: &str| play(&before, change, true).unwrap().remove(0).assumptions.join("; ");
    assert!(assumed(&web(2)).contains("the one of that name in `shop`"));
    assert!(!assumed(&before.replace("shop}\n", "other}\n")).contains("`shop`"));
}

#[test]
fn a_drain_does_not_pass_in_silence_on_part_of_a_snapshot() {
    let drain_without = |is_left_out: fn(&Value) -> bool| {
        let mut list: Value = snapshot().parse().unwrap();
        list["items"].as_array_mut().unwrap().retain(|item| !is_left_out(item));
        let nodes = Nodes::Named(vec!["worker-5".to_owned()]);
        leeway::drain(&cluster(&list.to_string()), &nodes, false, &Settings::default(), now())
    };
    assert!(!drain_without(|_| false).unwrap().completes);
    let unguarded = drain_without(|item| item["kind"] == "PodDisruptionBudget").unwrap();
    assert!(unguarded.completes && unguarded.assumptions[0].starts_with("no budget guards"));
    let partial = drain_without(|item| item["kind"] == "Pod" && item["metadata"]["namespace"] == "shop");
    assert_eq!(partial.unwrap_err(), DrainError::MissingPods("shop".to_owned()));
}

#[test]
fn budgets_and_drains_need_no_text_of_stored_objects() {
    let answers = |keeps_text, mode| {
        let input = Input::from_text(File { keeps_text, ..File::named("snapshot") }, &snapshot());
        let cluster = Cluster::new(input, mode);
        let drain = leeway::drain(&cluster, &Nodes::All, false, &Settings::default(), now()).unwrap();
        serde_json::json!([leeway::budgets(&cluster, now()), drain])
    };
    for mode in [PodMode::Auto, PodMode::Assumed] {
        assert_eq!(answers(false, mode), answers(true, mode));
    }
}
