//! Which hazards deny a request, and which only warn.

use super::*;

#[test]
fn a_denial_is_one_line_with_object_field_sum_remedy_and_rule() {
    let response = create(budget("maxUnavailable: 0")).among(&[deployment(3)]);
    let message = response.message().unwrap();
    assert_eq!(response.code, Some(403));
    assert!(message.starts_with("PodDisruptionBudget shop/web: spec.maxUnavailable: "), "{message}");
    assert!(message.contains("3 pods"), "{message}");
    assert!(message.ends_with("; set `maxUnavailable: 1` [budget-blocks-eviction]"), "{message}");
}

#[test]
fn a_budget_that_precedes_its_workload_is_still_judged_alone() {
    check(create(budget("maxUnavailable: 0")).among(&[]), &[BLOCKS], &[]);
    check(create(budget("maxUnavailable: 0")).among(&[unrelated()]), &[BLOCKS], &["budget-selects-nothing"]);
    check(create(budget("maxUnavailable: 0")).among(&[deployment(0)]), &[], &[]);
}

#[test]
fn an_operator_may_set_max_unavailable_zero() {
    let owned = owned_by(budget("maxUnavailable: 0"), "ceph.rook.io/v1", "CephCluster", "ceph");
    check(create(owned).among(&[deployment(3)]), &[], &[BLOCKS]);

    let owned = owned_by(budget("minAvailable: 2"), "ceph.rook.io/v1", "CephCluster", "ceph");
    check(update(deployment(3), deployment(2)).under("denyAcrossObjects: true").among(&[owned]), &[], &[BLOCKS]);
}

#[test]
fn helm_may_add_a_budget_before_the_replicas() {
    check(create(budget("minAvailable: 2")).among(&[deployment(1)]), &[], &[BLOCKS]);
    check(update(deployment(1), deployment(3)).among(&[deployment(1), budget("minAvailable: 2")]), &[], &[]);
}

#[test]
fn what_is_being_deleted_only_warns() {
    let going = with(budget("maxUnavailable: 0"), "metadata.deletionTimestamp", "'2027-01-01T00:00:00Z'");
    check(update(budget("maxUnavailable: 1"), going).among(&[deployment(3)]), &[], &[BLOCKS]);
}

#[test]
fn an_old_hazard_never_blocks_another_change() {
    let old = budget("maxUnavailable: 0");
    let changed = with(old.clone(), "spec.unhealthyPodEvictionPolicy", "AlwaysAllow");
    let objects = [old.clone(), deployment(3)];
    check(update(old.clone(), changed.clone()).among(&objects), &[], &[]);
    check(update(old.clone(), changed).among(&[old.clone(), unrelated()]), &[], &[]);
    check(update(deployment(3), deployment(5)).under("denyAcrossObjects: true").among(&objects), &[], &[]);
    check(update(budget("maxUnavailable: 1"), old).among(&objects), &[BLOCKS], &[]);
}

#[test]
fn a_warning_that_grows_into_an_error_is_new() {
    let daemons = [budget("maxUnavailable: 1"), workload("DaemonSet", "agent", 1)];
    check(create(deployment(3)).under("denyAcrossObjects: true").among(&daemons), &["budget-needs-scale"], &[]);
}

#[test]
fn new_labels_can_orphan_a_budget() {
    let relabelled = with(deployment(3), "spec.template.metadata.labels.app", "shop");
    let response = update(deployment(3), relabelled).among(&[budget("maxUnavailable: 1"), deployment(3)]);
    check(response, &[], &["budget-selects-nothing"]);
}

#[test]
fn a_scale_request_is_judged_at_its_new_size() {
    let objects = [deployment(3), budget("minAvailable: 2")];
    check(scale("replicas: 3", "replicas: 2").among(&objects), &[], &[BLOCKS]);
    check(scale("replicas: 3", "replicas: 4").among(&objects), &[], &[]);
    check(scale("replicas: 3", "").among(&objects), &[], &[]);
    check(scale("", "replicas: 1").among(&objects), &[], &[BLOCKS]);
}

#[test]
fn an_autoscaler_is_judged_by_its_range() {
    let target = "scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}";
    let from = |floor: i32| {
        let spec = format!("{target}, minReplicas: {floor}, maxReplicas: 9");
        object("autoscaling/v2", "HorizontalPodAutoscaler", "web", &spec)
    };
    let keda = object("keda.sh/v1alpha1", "ScaledObject", "web", "scaleTargetRef: {name: web}");
    let objects = [deployment(3), budget("minAvailable: 2")];
    check(create(from(3)).among(&objects), &[], &[]);
    check(update(from(3), from(2)).among(&objects), &[], &["budget-blocks-at-min-scale"]);
    check(create(keda).among(&objects), &[], &["budget-blocks-at-min-scale"]);
}

#[test]
fn a_workload_shares_its_budget_with_the_others() {
    let objects = [budget("minAvailable: 2"), deployment(3), workload("StatefulSet", "canary", 2)];
    check(update(deployment(3), deployment(1)).among(&objects), &[], &[]);
}

#[test]
fn the_audit_scanner_sends_a_stored_object_as_new() {
    let stored = with(with(budget("minAvailable: 3"), "metadata.uid", "u1"), "metadata.resourceVersion", "'7'");
    let scan = create(stored.clone())
        .set("userInfo", "{}")
        .set("resource", "{group: policy, version: v1, resource: PodDisruptionBudget}")
        .under("denyAcrossObjects: true");
    check(scan.among(&[stored.clone(), deployment(3)]), &[BLOCKS], &[]);
    check(scan.among(&[stored, deployment(4)]), &[], &[]);
}

#[test]
fn warnings_stay_within_what_the_api_server_passes_on() {
    let named = |index| with(budget("minAvailable: 2"), "metadata.name", &format!("web-{index}"));
    let objects: Vec<_> = (0..60).map(named).chain([deployment(3)]).collect();
    let warnings = update(deployment(3), deployment(2)).among(&objects).warnings();
    assert!(warnings.iter().map(|warning| warning.chars().count()).sum::<usize>() <= 4096);
    assert_eq!(warnings.last(), Some(&format!("and {} more; `leeway check` shows them all", 61 - warnings.len())));
}

#[test]
fn other_requests_and_unknown_fields_pass() {
    check(ask("DELETE", budget("maxUnavailable: 0"), Value::Null).of(&Nothing), &[], &[]);
    check(create(budget("maxUnavailable: 0")).set("subResource", "status").of(&Nothing), &[], &[]);
    check(create(object("v1", "Service", "web", "")).of(&Nothing), &[], &[]);
    check(create(pod("web", 0)).of(&Nothing), &[], &[]);
    check(create(budget("maxUnavailable: 1, fromTheFuture: true")).among(&[deployment(3)]), &[], &[]);
}
