//! A fix changes what it must and nothing else.

use crate::manifests::*;
use crate::{check, fired, fixed};

const HEAD: &str = "---\napiVersion: policy/v1\nkind: PodDisruptionBudget\nmetadata:\n  name: web\n";

#[track_caller]
fn mends(around: &str, before: &str, after: &str) {
    for line_end in ["\n", "\r\n"] {
        let [before, after] = [before, after].map(|text| format!("{around}{text}").replace('\n', line_end));
        assert_eq!(fixed(&before), after);
        assert_eq!(fired(&after), [""; 0]);
    }
}

#[test]
fn comments_order_and_quotes_stay() {
    let selector = "  selector:\n    matchLabels:\n      app: web # é\n";
    let around = web(3) + HEAD;
    mends(
        &around,
        &format!("spec:\n  # why\n  'minAvailable': \"70%\"  # keep\n{selector}"),
        &format!("spec:\n  # why\n  'maxUnavailable': 1  # keep\n{selector}"),
    );
    mends(&around, &format!("spec:\n{selector}\n# end\n"), &format!("spec:\n{selector}  maxUnavailable: 1\n\n# end\n"));
    mends(
        &around,
        &format!("spec:\n  maxUnavailable:\n{selector}"),
        &format!("spec:\n  maxUnavailable: 1\n{selector}"),
    );
    mends(
        &around,
        &format!("spec:\n  maxUnavailble: 1\n{selector}"),
        &format!("spec:\n  maxUnavailable: 1\n{selector}"),
    );
}

#[test]
fn flow_style_and_json_stay_what_they_are() {
    mends(&web(3), &budget(""), &budget("").replace("}}, }", "}}, maxUnavailable: 1, }"));
    let json = "---\n{\n  \"apiVersion\": \"policy/v1\", \"kind\": \"PodDisruptionBudget\", \"metadata\": {\"name\": \"é\"},\n  \"spec\": {\n    \"selector\": {\"matchLabels\": {\"app\": \"web\"}}@\n  }\n}\n";
    mends(&web(3), &json.replace('@', ""), &json.replace('@', ",\n    \"maxUnavailable\": 1"));
    let one_line = |text: String| text.replace("\n  ", " ").replace("\n}", "}");
    mends(
        &web(3),
        &one_line(json.replace('@', ", \"minAvailable\": 3")),
        &one_line(json.replace('@', ", \"maxUnavailable\": 1")),
    );
}

#[test]
fn keys_are_added_at_any_depth_and_items_appended() {
    let around = web(3) + &workload("Job", "job", "") + HEAD + "spec:\n  maxUnavailable: 1\n  selector:\n";
    let without_jobs = "- key: batch.kubernetes.io/job-name\n      operator: DoesNotExist\n";
    let by_label = "    matchLabels: {team: shop}\n";
    mends(
        &around,
        by_label,
        &format!("{by_label}    matchExpressions:\n      {}", without_jobs.replace("      ", "        ")),
    );
    let by_expression = "    matchExpressions:\n    - key: team\n      operator: Exists\n";
    mends(&around, by_expression, &format!("{by_expression}    {without_jobs}"));

    let deadlock = leeway::rules::find("rollout-surge-deadlock").unwrap().bad;
    mends(deadlock, "", "  strategy:\n    rollingUpdate:\n      maxSurge: 0\n      maxUnavailable: 1\n");
}

#[test]
fn a_removed_key_leaves_its_comment() {
    let around = web(3)
        + "---\napiVersion: apps.kruise.io/v1beta1\nkind: WorkloadSpread\nmetadata: {name: web}\nspec:\n  targetRef: {apiVersion: apps/v1, kind: Deployment, name: web}\n  subsets:\n";
    mends(&around, "  - name: a\n    maxReplicas: 2\n", "  - name: a\n");
    mends(&around, "  - name: a\n    maxReplicas: 2 # two\n", "  - name: a\n    # two\n");
    mends(&around, "  - maxReplicas: 2\n    name: a\n", "  - name: a\n");
    mends(&around, "  - {name: a, maxReplicas: 2}\n", "  - {name: a}\n");
}

#[test]
fn a_value_that_an_anchor_shares_is_left_alone_with_the_reason() {
    let [first, second] = ["web", "api"].map(|name| format!("- {{apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {{name: {name}}}, spec: {{selector: {{matchLabels: {{app: {name}}}}}, @}}}}\n"));
    for (anchor, alias) in
        [("maxUnavailable: &none 0", "maxUnavailable: *none"), ("<<: &limit {maxUnavailable: 0}", "<<: *limit")]
    {
        let text = format!("kind: List\nitems:\n{}{}", first.replace('@', anchor), second.replace('@', alias));
        let withheld: Vec<_> = check(&text)
            .findings
            .iter()
            .map(|finding| finding.fix.is_none() && finding.fix_withheld.is_some())
            .collect();
        assert_eq!(withheld, [true, true], "{anchor}");
    }
}

#[test]
fn an_edit_that_would_bring_another_finding_is_not_offered() {
    // `maxUnavailable: 1` would make the Job's pods fail the budget, so the count is lowered instead.
    let text = web(2) + &workload("Job", "job", "") + &team_budget("minAvailable: 3");
    assert_eq!(fixed(&text), text.replace("minAvailable: 3", "minAvailable: 2"));
    // An empty selector means something else in policy/v1.
    let text = budget_of("all", "", "minAvailable: 1").replace("policy/v1", "policy/v1beta1");
    assert_eq!(fixed(&text), text);
}

#[test]
fn no_edit_guesses_at_a_meaning_or_changes_another_value() {
    let ambiguous = web(3) + &budget("maxAvailable: 2");
    let deadlock = leeway::rules::find("rollout-surge-deadlock").unwrap().bad;
    for text in [
        ambiguous,
        format!("{deadlock}      hostname: |+\n        a\n\n"),
        format!("{deadlock}      hostname: |\n        a"),
    ] {
        assert_eq!((fired(&text).len(), fixed(&text)), (1, text));
    }
}

#[test]
fn two_fixes_do_not_add_up_to_a_new_finding() {
    let other =
        workload("Deployment", "api", "replicas: 3") + &budget_of("api", "matchLabels: {app: api}", "minAvailable: 3");
    assert_eq!(fired(&fixed(&(web(3) + &budget("minAvailable: 3") + &other))), [""; 0]);
}
