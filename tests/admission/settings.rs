//! What each setting changes in admission.

use super::*;

#[test]
fn fail_on_divides_denials_from_warnings() {
    check(create(budget("maxUnavailable: 0")).under("failOn: invalid").among(&[]), &[], &[BLOCKS]);
    let broad = create(with(budget("maxUnavailable: 1"), "spec.selector", "{}"));
    check(broad.among(&[]), &[], &["budget-too-broad"]);
    check(broad.under("failOn: warning").among(&[]), &["budget-too-broad"], &[]);
}

#[test]
fn rules_are_lowered_or_switched_off() {
    let at = |level| create(budget("maxUnavailable: 0")).under(&format!("rules: {{{BLOCKS}: {level}}}")).among(&[]);
    check(at("warning"), &[], &[BLOCKS]);
    check(at("off"), &[], &[]);
}

#[test]
fn deny_across_objects_lets_other_objects_deny() {
    let request = create(budget("minAvailable: 2")).under("denyAcrossObjects: true");
    check(request.among(&[deployment(2)]), &[BLOCKS], &[]);
}

#[test]
fn exempt_users_are_denied_only_what_is_invalid() {
    let (hazard, kruise) = (create(budget("maxUnavailable: 0")), "system:serviceaccount:kruise-system:manager");
    check(hazard.clone().by(kruise).among(&[]), &[], &[]);
    check(hazard.clone().under("exemptUsers: [ali*]").among(&[]), &[], &[]);
    check(hazard.by(kruise).under("exemptUsers: [alice]").among(&[]), &[BLOCKS], &[]);
    assert_eq!(create(budget("maxUnavailable: -1")).by(kruise).among(&[]).code, Some(422));
}

#[test]
fn ignore_annotations_count_only_if_honored() {
    let annotation = format!("{{leeway/ignore: '{BLOCKS}: it holds the only copy'}}");
    let request = create(with(budget("maxUnavailable: 0"), "metadata.annotations", &annotation));
    check(request.among(&[]), &[BLOCKS], &[]);
    check(request.under("honorIgnoreAnnotations: true").among(&[]), &[], &[]);
}

#[test]
fn without_read_cluster_each_object_is_judged_alone_and_in_silence() {
    let alone = |limit| create(budget(limit)).under("readCluster: false");
    assert_eq!(alone("minAvailable: 2").look_ups(&[deployment(2)]), [""; 0]);
    check(alone("minAvailable: 2").among(&[deployment(2)]), &[], &[]);
    check(alone("maxUnavailable: 0").among(&[deployment(2)]), &[BLOCKS], &[]);
    assert_eq!(alone("maxUnavailable: -1").among(&[]).code, Some(422));

    let both = Settings::from_value(&r#"{"readCluster": false, "guardDeletes": true}"#.parse().unwrap());
    assert!(both.unwrap_err().to_string().starts_with("guardDeletes: the guard cannot count pods"));
}

#[test]
fn feature_gates_decide_what_kruise_guards() {
    let spec = "selector: {matchLabels: {app: web}}, minAvailable: 3";
    let objects = live(object("policy.kruise.io/v1alpha1", "PodUnavailableBudget", "web", spec), 3);
    let linked = with(pod("web", 0), "metadata.annotations", "{kruise.io/related-pub: web}");
    let request = update(linked.clone(), with(linked, "spec.containers", "[{name: main, image: web2}]"));
    check(request.among(&objects), &[], &[]);
    let gated = request.under("kruiseFeatureGates: {PodUnavailableBudgetUpdateGate: true}");
    check(gated.among(&objects), &["disruption-budget"], &[]);
}
