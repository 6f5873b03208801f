//! Messages that say what to do next.

use crate::{Folder, example};

#[test]
fn a_finding_in_a_rendered_chart_names_its_template() {
    let budget = "---\n# Source: web/templates/pdb.yaml\napiVersion: policy/v1\nkind: PodDisruptionBudget\n\
        metadata: {name: web}\nspec: {minAvailable: 100%, selector: {matchLabels: {app: web}}}\n";
    let out = Folder::with([]).run_on("check -", budget.as_bytes()).out;
    for said in ["from: web/templates/pdb.yaml", "in place of `minAvailable`", "`--diff`"] {
        assert!(out.contains(said) && !out.contains("`--fix`"), "{out}");
    }
}

#[test]
fn an_unrendered_chart_is_reported_once() {
    let template = b"{{- if .Values.enabled }}\napiVersion: v1\nkind: Service\n{{- end }}\n";
    let err = Folder::with([("a.yaml", template), ("b.yaml", template), ("c.yaml", template)]).run("check .").err;
    assert!(err.matches("helm template").count() == 1 && err.contains("2 more templates"), "{err}");
}

#[test]
fn an_answer_says_which_manifests_are_refused_or_hidden() {
    let sound = example("blocked-drain.yaml").replace("70%", "1");
    let both = sound.replace("minAvailable: 1", "minAvailable: 1\n  maxUnavailable: 1");
    let folder = Folder::with([("sound.yaml", sound.as_bytes()), ("both.yaml", both.as_bytes())]);
    assert_eq!(folder.run("drain sound.yaml --all").err, "");
    assert!(
        folder.run("budget both.yaml").err.contains("shop/web counts as it is written, but a cluster would refuse")
    );
    let err = folder.run("drain both.yaml sound.yaml --all").err;
    assert!(err.contains("in both.yaml and again in sound.yaml, which counts") && !err.contains("refuse"), "{err}");
}

#[test]
fn a_fix_that_changes_nothing_says_so() {
    let folder = Folder::with([("snapshot.yaml", example("snapshot.yaml").as_bytes())]);
    assert!(folder.run("check --fix snapshot.yaml").err.starts_with("nothing was fixed"));
}
