//! Each rule fires where its documentation says that it does.

use std::path::Path;

use leeway::{Severity, rules};

use crate::manifests::*;
use crate::{check, cluster, fired, fixed, now, settings};

#[test]
fn each_rule_fires_alone_on_its_bad_manifest_and_not_on_its_good_one() {
    for rule in rules::ALL {
        assert_eq!(fired(rule.bad), [rule.id]);
        assert_eq!(check(rule.bad).findings[0].severity, rule.severity, "{}", rule.id);
        assert_eq!(fired(rule.good), [""; 0], "{}", rule.id);
    }
}

#[test]
fn the_labelled_examples_fire_their_rules_and_their_fixes_hold() {
    let files: Vec<_> = Path::new("tests/hazards")
        .read_dir()
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .filter(|file| file.extension().unwrap() == "yaml")
        .collect();
    assert!(files.len() >= 30);
    let mut mended = 0;
    for file in files {
        let text = std::fs::read_to_string(&file).unwrap();
        let expected = text.lines().next().unwrap().strip_prefix("# expect:").unwrap().split([' ', ',']);
        let expected: Vec<_> = expected.filter(|rule| !["", "clean"].contains(rule)).collect();
        assert_eq!(fired(&text), expected, "{file:?}");
        if fixed(&text) != text {
            assert_eq!(fired(&fixed(&text)), [""; 0], "{file:?}");
            mended += 1;
        }
    }
    assert!(mended >= 8, "{mended}");
}

#[test]
fn the_reference_is_made_from_the_rules() {
    let file = "docs/rules.md";
    let written = std::fs::read_to_string(file).unwrap();
    let (introduction, _) = written.split_once("\n## ").unwrap();
    let made = format!("{introduction}\n{}", rules::ALL.map(|rule| rule.explain()).join("\n"));
    if std::env::var_os("LEEWAY_BLESS").is_some() {
        std::fs::write(file, made).unwrap();
    } else {
        assert!(written == made, "{file} is out of date: run `make docs`");
    }
}

/// The severity and the message of the one finding of this rule.
#[track_caller]
fn found(rule: &str, parts: &[String]) -> (Severity, String) {
    let findings = check(&parts.concat()).findings;
    let finding = findings.iter().find(|finding| finding.rule == rule).unwrap_or_else(|| panic!("only {findings:#?}"));
    (finding.severity, format!("{}; {}", finding.message, finding.hint))
}

#[track_caller]
fn says(rule: &str, parts: &[String], words: &str) {
    let (_, text) = found(rule, parts);
    assert!(text.contains(words), "{text}");
}

#[test]
fn a_budget_that_blocks_shows_its_sum_and_the_size_that_would_do() {
    let rule = "budget-blocks-eviction";
    says(rule, &[web(3), budget("minAvailable: 70%")], "`minAvailable: 70%` of 3 pods rounds up to 3");
    says(rule, &[web(3), budget("minAvailable: 70%")], "at least 4 pods");
    says(rule, &[budget("maxUnavailable: 0%")], "at any size");
    says(rule, &[web(2_147_483_647), budget("minAvailable: 100%")], "2147483647 pods");
    let one_pod = budget_of("first", "matchLabels: {statefulset.kubernetes.io/pod-name: web-0}", "maxUnavailable: 1");
    says(rule, &[web_set(3), one_pod], "of 3 pods keeps 2 and 1 is healthy");
    let zones = spread("subsets: [{name: a, maxReplicas: 2, patch: {metadata: {labels: {zone: a}}}}, {name: b}]");
    says(rule, &[web(6), zones, budget_of("a", "matchLabels: {zone: a}", "minAvailable: 2")], "of 2 pods keeps 2");
}

#[test]
fn sizes_come_from_autoscalers() {
    let rule = "budget-blocks-at-min-scale";
    says(rule, &[web(9), autoscaler(1, 20), budget("minAvailable: 80%")], "1 to 4 pods");
    says(rule, &[web(9), autoscaler(1, 20), kruise_budget("minAvailable: 3")], "refuses the scale-down");
    let keda =
        object("keda.sh/v1alpha1", "ScaledObject", "name: web", "scaleTargetRef: {name: web}, minReplicaCount: 0");
    says(rule, &[web(0), keda, autoscaler(5, 9), budget("minAvailable: 1")], "at 1 pod of");
}

#[test]
fn a_budget_that_selects_nothing_is_told_the_nearest_miss() {
    let rule = "budget-selects-nothing";
    let labelled = web(3).replace("metadata: {name: web}", "metadata: {name: web, labels: {tier: front}}");
    says(
        rule,
        &[labelled, budget_of("x", "matchLabels: {tier: front}", "minAvailable: 1")],
        "on itself, but not on its pod template",
    );
    says(
        rule,
        &[web(3), budget_of("x", "matchLabels: {app: wbe}", "minAvailable: 1")],
        "have `app=web` and not `app=wbe`",
    );
    says(
        rule,
        &[web(3).replace("{name: web}", "{name: web, namespace: shop}"), budget("minAvailable: 1")],
        "namespace `shop`",
    );
    says(rule, &[object("policy/v1", "PodDisruptionBudget", "name: x", "minAvailable: 1")], "without a selector");
    says(
        rule,
        &[
            web(3).replace("{name: web}", "{name: web, annotations: {helm.sh/hook: test}}"),
            workload("Deployment", "api", ""),
            budget("minAvailable: 1"),
        ],
        "`api`",
    );
}

#[test]
fn some_findings_are_milder() {
    let by_team =
        kruise_budget("maxUnavailable: 1").replace("name: web", "name: team").replace("app: web", "team: shop");
    assert_eq!(found("budget-overlap", &[web(3), kruise_budget("maxUnavailable: 1"), by_team]).0, Severity::Warning);
    assert_eq!(
        found("budget-needs-scale", &[workload("DaemonSet", "web", ""), budget("maxUnavailable: 1")]).0,
        Severity::Warning
    );
    let in_b = spread(
        "subsets: [{name: b, requiredNodeSelector: {matchExpressions: [{key: zone, operator: In, values: [b]}]}}]",
    );
    assert_eq!(found("spread-subset-unschedulable", &[web(3), node("n", "a"), in_b]).0, Severity::Warning);
    let inactive = rules::find("cpms-replaces-machines").unwrap().bad.replace("state: Active", "state: Inactive");
    assert_eq!(found("cpms-replaces-machines", &[inactive]).0, Severity::Note);
}

#[test]
fn the_further_clauses_fire() {
    says(
        "budget-overlap",
        &[budget("maxUnavailable: 1"), budget_of("twin", "matchLabels: {app: web}", "minAvailable: 1")],
        "`twin`",
    );
    says("budget-overlap", &[budget("maxUnavailable: 1"), budget_of("all", "", "minAvailable: 1")], "`all`");
    says("budget-too-broad", &[web(3), budget_of("all", "", "maxUnavailable: 1")], "empty selector");
    says("budget-needs-scale", &[pod("a", "", ""), budget("maxUnavailable: 1")], "no controller");
    let definition = object(
        "apiextensions.k8s.io/v1",
        "CustomResourceDefinition",
        "name: d",
        "group: x.example, names: {kind: Db}, versions: [{name: v1}]",
    );
    says(
        "budget-needs-scale",
        &[definition, pod("a", &owned_by("x.example/v1", "Db", "d"), ""), budget("maxUnavailable: 1")],
        "Db `d`",
    );
    says(
        "budget-exhausted",
        &[web_set(3), set_pods(&[READY, READY]), budget("maxUnavailable: 1")],
        "the missing 1 pod",
    );

    for kind in ["StatefulSet", "AdvancedStatefulSet", "CloneSet"] {
        says(
            "pub-stalls-rollout",
            &[workload(kind, "web", "replicas: 3"), kruise_budget("maxUnavailable: 0")],
            "would stall",
        );
    }
    let recreating = workload("Deployment", "web", "strategy: {type: Recreate}");
    says("pub-stalls-rollout", &[recreating, autoscaler(1, 5), kruise_budget("maxUnavailable: 1")], "of 5 pods");
    let primary = set_pods(&[READY; 3]).replacen("{app: web}", "{role: primary}", 1);
    says(
        "budget-blocks-eviction",
        &[web_set(3), primary, budget_of("p", "matchLabels: {role: primary}", "minAvailable: 1")],
        "of 1 pod",
    );
    let done = workload("Job", "job", "") + &pod("job-a", &owned_by("batch/v1", "Job", "job"), "phase: Succeeded");
    says(
        "budget-blocks-eviction",
        &[web_set(2), set_pods(&[READY; 2]), done, team_budget("minAvailable: 2")],
        "of 2 pods",
    );
    says("pub-stalls-rollout", &[web(3), kruise_budget("minAvailable: 4")], "would stall");
    let argo = object(
        "policy.kruise.io/v1beta1",
        "PodUnavailableBudget",
        "name: web",
        "maxUnavailable: 1, targetRef: {apiVersion: argoproj.io/v1alpha1, kind: Rollout, name: web}",
    );
    says("pub-not-enforced", &[argo], "through ReplicaSets");
    says(
        "pub-not-enforced",
        &[web_set(2), set_pods(&[READY, READY]), kruise_budget("maxUnavailable: 1")],
        "`web-0` and `web-1`",
    );

    let two_and_two = "subsets: [{name: a, maxReplicas: 2}, {name: b, maxReplicas: 2}]";
    says(
        "spread-capacity-short",
        &[
            workload("StatefulSet", "web", "replicas: 4, ordinals: {start: 1}"),
            spread_of("apps/v1/StatefulSet", two_and_two),
        ],
        "has 1 in no subset",
    );
    let surging = workload("CloneSet", "web", "replicas: 4, updateStrategy: {maxSurge: 2}");
    says(
        "spread-capacity-short",
        &[surging, spread_of("apps.kruise.io/v1alpha1/CloneSet", two_and_two)],
        "a surge of 2",
    );
    says(
        "spread-patch-breaks-pod",
        &[web(3), spread("subsets: [{name: a, patch: {spec: {containers: [{name: mian}]}}}]")],
        "did you mean `main`?",
    );
    says("spread-patch-breaks-pod", &[web(3), spread("subsets: [{name: a, patch: [x]}]")], "does not apply");
    says(
        "spread-filter-selects-nothing",
        &[web(3), spread("targetFilter: {selector: {matchLabels: {role: x}}}, subsets: [{name: a}]")],
        "do not match",
    );

    let apart = workload_with("Deployment", "web", "replicas: 2", crate::silence::APART);
    says("rollout-surge-deadlock", &[apart, node("a", "a"), node("b", "a")], "than the 2 that its nodes have");
    says(
        "rollout-partition-holds-all",
        &[workload("CloneSet", "web", "replicas: 3, updateStrategy: {partition: 100%}")],
        "back its 3 pods",
    );
}

#[test]
fn a_bad_patch_is_invalid_once_its_workload_is_stored() {
    let stored = web(3).replace("{name: web}", "{name: web, uid: u}");
    assert_eq!(
        found("missing-field", &[stored, spread("subsets: [{name: a, patch: {spec: {containers: [{name: mian}]}}}]")])
            .0,
        Severity::Invalid
    );
}

#[test]
fn settings_and_annotations_change_what_is_reported() {
    let blocked = web(3) + &budget("minAvailable: 3");
    let with = |yaml, text: &str| leeway::check(&cluster(text), &settings(yaml), now());
    assert!(!with("", &blocked).passed);
    assert!(with("rules: {budget-blocks-eviction: off}", &blocked).findings.is_empty());
    assert!(with("rules: {budget-blocks-eviction: note}", &blocked).passed);
    assert!(!with("{failOn: note, rules: {budget-blocks-eviction: note}}", &blocked).passed);

    let ignoring = |text| {
        web(3)
            + &budget("minAvailable: 3")
                .replace("{name: web}", &format!("{{name: web, annotations: {{leeway/ignore: '{text}'}}}}"))
    };
    let silenced = with("", &ignoring("budget-overlap: x; budget-blocks-eviction: we fail over by hand"));
    assert_eq!((silenced.findings.len(), silenced.silenced), (0, 1));
    assert!(with("", &ignoring("budget-blocks-eviction")).findings[0].hint.contains("REASON"));
    assert!(!with("honorIgnoreAnnotations: false", &ignoring("budget-blocks-eviction: x")).passed);
}

#[test]
fn a_check_without_its_input_has_not_passed() {
    let gaps: Vec<_> = check(&budget("minAvailable: 2")).not_checked.iter().map(|gap| gap.rule).collect();
    assert_eq!(
        gaps,
        ["budget-blocks-eviction", "budget-exhausted", "budget-held-by-unready-pods", "budget-selects-nothing"]
    );
}
