//! What admission asks a cluster for, and what it does when that fails.

use super::*;

#[test]
fn a_request_that_changes_no_hazard_makes_none() {
    let annotated = with(deployment(3), "metadata.annotations", "{note: hello}");
    let finalized = with(budget("minAvailable: 2"), "metadata.finalizers", "[example.com/keep]");
    for request in [
        update(deployment(3), with(annotated, "spec.minReadySeconds", "5")),
        update(budget("minAvailable: 2"), finalized),
        scale("replicas: 3", "replicas: 3"),
        scale("replicas: 3", "replicas: 2").by("system:serviceaccount:kube-system:horizontal-pod-autoscaler"),
        guarded_delete(pod("web", 0)).under(""),
    ] {
        assert_eq!(request.look_ups(&[deployment(3), budget("minAvailable: 2")]), [""; 0]);
    }
}

#[test]
fn other_workloads_and_pods_are_read_only_if_they_matter() {
    let lists = |request: &Ask, objects: &[Value], kind: &str| {
        request.look_ups(objects).iter().any(|call| call.split(' ').take(2).eq(["list", kind]))
    };
    assert!(!lists(&create(deployment(3)), &[], "Deployment"));
    assert!(lists(&create(deployment(3)), &[budget("minAvailable: 2")], "Deployment"));
    assert!(!lists(&create(budget("minAvailable: 2")), &[deployment(3)], "Pod"));
    assert!(!lists(&guarded_delete(pod("web", 0)), &[], "Pod"));
}

#[test]
fn bare_pods_are_found_before_a_budget_is_said_to_select_nothing() {
    let bare = |ordinal| with(pod("web", ordinal), "metadata.ownerReferences", "[]");
    check(create(budget("minAvailable: 1")).among(&[unrelated(), bare(0), bare(1)]), &[], &[]);
}

#[test]
fn a_replica_set_is_found_unless_a_deployment_made_it() {
    let set = workload("ReplicaSet", "web-1", 0);
    check(create(budget("minAvailable: 1")).among(&[unrelated(), set.clone()]), &[], &[]);
    let left_over = with(set, "metadata.labels", "{pod-template-hash: '1'}");
    check(create(budget("minAvailable: 1")).among(&[unrelated(), left_over]), &[], &["budget-selects-nothing"]);
}

#[test]
fn every_budget_that_overlaps_is_found() {
    let other = |selector| with(with(budget("maxUnavailable: 1"), "metadata.name", "other"), "spec.selector", selector);
    let (request, set) = (create(budget("maxUnavailable: 1")), workload("StatefulSet", "web", 3));
    for selector in [
        "{}",
        "{matchLabels: {app: web}}",
        "{matchLabels: {statefulset.kubernetes.io/pod-name: web-1}}",
        "{matchExpressions: [{key: app, operator: In, values: [cart, web]}]}",
        "{matchExpressions: [{key: app, operator: NotIn, values: [cart]}]}",
    ] {
        check(request.among(&[set.clone(), other(selector)]), &[], &["budget-overlap"]);
    }
    check(request.among(&[other("{matchLabels: {app: web}}")]), &[], &["budget-overlap"]);
    check(request.among(&[set, other("{matchLabels: {app: cart}}")]), &[], &[]);
}

#[test]
fn a_custom_target_that_cannot_be_read_is_not_called_missing() {
    let spec = "targetRef: {apiVersion: example.com/v1, kind: Game, name: web}, maxUnavailable: 1";
    let request = create(object("policy.kruise.io/v1alpha1", "PodUnavailableBudget", "web", spec));
    check(request.among(&[unrelated()]), &[], &[]);
}

#[test]
fn a_budget_over_many_workloads_lists_their_kind() {
    let names: Vec<_> = (0..9).map(|index| format!("shard{index}")).collect();
    let shards = names.iter().flat_map(|name| [workload("StatefulSet", name, 1), pod(name, 0)]);
    let mut objects: Vec<_> = shards.chain([budget("maxUnavailable: 1")]).collect();
    let request = guarded_delete(pod("shard0", 0));
    assert_eq!(request.look_ups(&objects), ["list PodDisruptionBudget", "list Pod", "list StatefulSet"]);
    check(request.among(&objects), &[], &[]);
    objects.push(workload("StatefulSet", "shard8", 2));
    check(request.among(&objects), &["guard-deletes"], &[]);
}

#[test]
fn a_failure_warns_and_leaves_the_hazards_of_the_object_alone() {
    let failing = || Watched::new(&[unrelated(), deployment(2)], Some(Kind::StatefulSet));
    let warning = "not checked against statefulsets: it timed out";
    check(create(budget("minAvailable: 2")).under("denyAcrossObjects: true").of(&failing()), &[], &[warning]);
    check(create(budget("maxUnavailable: 0")).of(&failing()), &[BLOCKS], &[warning]);
}

#[test]
fn without_a_cluster_the_object_is_judged_alone() {
    assert_eq!(create(budget("maxUnavailable: 0")).of(&Nothing).code, Some(403));
    assert_eq!(create(budget("maxUnavailable: 1, minAvailable: 1")).of(&Nothing).code, Some(422));
    let response = create(budget("minAvailable: 2")).of(&Nothing);
    assert!(response.allowed());
    assert!(matches!(&response.warnings()[..], [only] if only.starts_with("not checked against poddisruptionbudgets")));
}

#[test]
fn a_pod_that_cannot_be_read_is_not_called_missing() {
    let eviction = create(object("policy/v1", "Eviction", "web-0", ""))
        .set("subResource", "eviction")
        .set("resource", "{group: '', version: v1, resource: pods}");
    assert_eq!(eviction.among(&[]).code, Some(404));
    check(eviction.of(&Watched::new(&[], Some(Kind::Pod))), &[], &["not checked against pods: it timed out"]);
}
