//! What `check` says of objects that a cluster would refuse, and where it points.

use leeway::{Settings, Severity};

use crate::manifests::*;
use crate::{check, fired};

const BUDGET: &str = "\
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: web
spec:
  maxUnavailable: 1
  selector:
    matchLabels:
      app: web
";

/// "rule line:column field: hint", for each finding.
fn report(text: &str) -> Vec<String> {
    let line = |finding: leeway::Finding| {
        let at = finding.location.unwrap();
        format!("{} {}:{} {}: {}", finding.rule, at.line, at.column, finding.field, finding.hint)
    };
    check(text).findings.into_iter().map(line).collect()
}

#[test]
fn a_slip_of_the_pen_is_given_its_line_and_the_nearest_spelling() {
    for (written, slip, expected) in [
        ("maxUnavailable", "maxUnavailble", "unknown-field 6:3 spec.maxUnavailble: did you mean `maxUnavailable`?"),
        ("matchLabels", "matchlabels", "unknown-field 8:5 spec.selector.matchlabels: did you mean `matchLabels`?"),
        ("PodDisruptionBudget", "PodDistruptionBudget", "unknown-kind 2:1 kind: did you mean `PodDisruptionBudget`?"),
        ("PodDisruptionBudget", "poddisruptionbudget", "unknown-kind 2:1 kind: did you mean `PodDisruptionBudget`?"),
        ("policy/v1", "apps/v1", "unknown-kind 1:1 apiVersion: write `apiVersion: policy/v1`"),
        ("policy/v1", "policy/v2", "unknown-kind 1:1 apiVersion: write `apiVersion: policy/v1`"),
        ("kind:", "Kind:", "unknown-kind 2:1 Kind: did you mean `kind`?"),
        ("app: web", "app: no", "wrong-type 9:7 spec.selector.matchLabels.app: put the value in quotes"),
        ("app: web", "app: a\n      app: b", "duplicate-key 10:7 spec.selector.matchLabels.app: keep one of them"),
        (
            "app: web",
            "app: a b",
            "invalid-value 9:7 spec.selector.matchLabels: use up to 63 letters, digits and inner `-_.`, or nothing",
        ),
    ] {
        assert_eq!(report(&BUDGET.replace(written, slip)), [expected]);
    }
}

#[test]
fn the_field_is_the_clusters_and_the_position_is_the_real_keys() {
    let spread = "apiVersion: apps.kruise.io/v1alpha1\nkind: WorkloadSpread\nmetadata: {name: web}\nspec:
  targetRef: {apiVersion: apps/v1, kind: Deployment, name: web}
  subsets:
  - name: a
    preferredNodeSelectorTerms:
    - {preference: {}, weight: 0}
";
    assert_eq!(report(spread), ["invalid-value 9:24 spec.subsets[0].preferredSchedulingTerms[0].weight: use 1 to 100"]);
}

#[test]
fn objects_without_a_marker_between_them_are_not_taken_for_the_last() {
    assert_eq!(fired(&(BUDGET.to_owned() + &web(1).replace("---\n", ""))), ["duplicate-key"]);
}

#[test]
fn a_stored_object_may_have_keys_that_are_newer_than_ours() {
    assert_eq!(
        fired(&BUDGET.replace("name: web", "name: web\n  uid: u").replace("spec:", "spec:\n  newer: 1")),
        [""; 0]
    );
}

#[test]
fn other_kinds_are_read_leniently_and_other_groups_keep_their_names() {
    assert_eq!(fired(&workload("Deployment", "web", "replicsa: x, replicas: 1, replicas: 2")), [""; 0]);
    assert_eq!(fired(&object("example.com/v1", "WorkloadSpread", "name: x", "")), [""; 0]);
}

#[test]
fn only_a_custom_resources_name_must_be_a_subdomain() {
    assert_eq!(fired(&budget("minAvailable: 1").replace("name: web", "name: Web_1")), [""; 0]);
    assert_eq!(fired(&kruise_budget("minAvailable: 1").replace("name: web", "name: Web_1")), ["invalid-value"]);
}

#[test]
fn of_two_that_conflict_the_later_is_refused() {
    let first = kruise_budget("minAvailable: 1");
    let findings = check(&(first.clone() + &first.replace("name: web", "name: another"))).findings;
    let refused: Vec<_> = findings.iter().filter(|finding| finding.severity == Severity::Invalid).collect();
    assert_eq!((refused.len(), refused[0].object.as_ref().unwrap().name.as_str()), (1, "another"));
}

#[test]
fn each_overlay_is_validated_and_the_last_counts() {
    let check = check(&(web(3) + &budget("minAvailable: -3") + &budget("minAvailable: 3")));
    let rules: Vec<_> = check.findings.iter().map(|finding| finding.rule).collect();
    assert_eq!(rules, ["invalid-value", "defined-twice", "budget-blocks-eviction"]);
    assert!(check.findings[1].message.contains("in.yaml:9"));
}

#[test]
fn a_change_of_a_stored_object_is_an_update() {
    let stored = |object: String| object.replace("{name: web}", "{name: web, uid: u}");
    let moved = kruise_budget("minAvailable: 1").replace("app: web", "app: api");
    assert_eq!(fired(&(stored(kruise_budget("minAvailable: 1")) + &moved)), ["immutable-field"]);
    let without_replicas = stored(web(3)) + &workload("Deployment", "web", "") + &budget("minAvailable: 2");
    assert_eq!(fired(&without_replicas), [""; 0]);
}

#[test]
fn a_custom_target_is_judged_only_beside_kruises_list() {
    let custom = spread_of("x.example/v1/Db", "subsets: [{name: a}]");
    assert!(check(&custom).not_checked.iter().any(|gap| gap.rule == "spread-custom-target"));
    let list =
        "---\napiVersion: v1\nkind: ConfigMap\nmetadata: {name: kruise-configuration, namespace: kruise-system}\n";
    assert_eq!(fired(&(custom + list)), ["invalid-value"]);
    assert_eq!(fired(&spread_of("apps/v1/deployment", "subsets: [{name: a}]")), ["invalid-value"]);
}

#[test]
fn unknown_settings_are_refused_with_the_nearest() {
    let refusal = |yaml| Settings::from_value(&leeway::parse_document(yaml).unwrap()).unwrap_err().to_string();
    assert!(refusal("failon: note").contains("did you mean `failOn`?"));
    assert!(refusal("rules: {budget-overlaps: off}").contains("did you mean `budget-overlap`?"));
    assert!(refusal("rules: {budget-overlap: invalid}").contains("use `off`"));
    assert!(refusal("guardDeletes: 'true'").contains("expected a boolean"));
}

#[test]
fn a_check_that_is_shared_among_threads_adds_up_in_order() {
    let budget = |index| {
        let ignore =
            if index % 3 == 0 { "annotations: {leeway/ignore: 'budget-blocks-eviction: on purpose'}" } else { "" };
        format!(
            "---\napiVersion: policy/v1\nkind: PodDisruptionBudget\nmetadata: {{name: b, namespace: n{index:03}, {ignore}}}\n\
             spec: {{maxUnavailable: 0, selector: {{matchLabels: {{app: web}}}}}}\n"
        )
    };
    let check = check(&(0..300).map(budget).collect::<String>());
    let lines: Vec<_> = check.findings.iter().map(|finding| finding.location.as_ref().unwrap().line).collect();
    assert_eq!(lines, (0..300).filter(|index| index % 3 != 0).map(|index| 5 * index + 5).collect::<Vec<_>>());
    assert_eq!(check.silenced, 100);
    let gap = check.not_checked.iter().find(|gap| gap.rule == "budget-exhausted").unwrap();
    let examples: Vec<_> = gap.objects.iter().map(|object| object.namespace.as_str()).collect();
    assert_eq!((gap.count, examples), (300, vec!["n000", "n001", "n002", "n003", "n004"]));
}
