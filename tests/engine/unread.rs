//! A kind that a cluster withholds never leads to a false finding or a false yes.

use leeway::{
    Changed, Cluster, DrainError, File, Input, Kind, Nodes, Patch, PodMode, Question, Settings, Target, TargetError,
    Timestamp, Unread,
};

const NOW: Timestamp = Timestamp::UNIX_EPOCH;

const SHOP: &str = "
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: db, uid: db}
spec:
  replicas: 1
  selector: {matchLabels: {app: db}}
  template: {metadata: {labels: {app: db}}, spec: {containers: [{name: db, image: 'db:2'}]}}
---
apiVersion: apps/v1
kind: ControllerRevision
metadata: {name: db-1, ownerReferences: [{apiVersion: apps/v1, kind: StatefulSet, name: db, controller: true}]}
revision: 1
data: {spec: {template: {metadata: {labels: {app: db}}, spec: {containers: [{name: db, image: 'db:1'}]}}}}
---
apiVersion: v1
kind: Pod
metadata:
  name: db-0
  labels: {app: db}
  ownerReferences: [{apiVersion: apps/v1, kind: StatefulSet, name: db, controller: true}]
spec: {nodeName: a}
status: {phase: Running, conditions: [{type: Ready, status: 'True'}]}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec: {replicas: 2, template: {metadata: {labels: {app: web}}}}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: db, uid: budget}
spec: {maxUnavailable: 1, selector: {matchLabels: {app: db}}}
";

fn without(text: &str, kinds: &[Kind]) -> Cluster {
    let mut input = Input::from_text(File::cluster(), text);
    input.objects.retain(|object| !kinds.contains(&object.kind()));
    input.unread.extend(kinds);
    Cluster::new(input, PodMode::Given)
}

fn db() -> Target {
    Target { path: "sts/db".into(), namespace: None }
}

#[test]
fn a_drain_needs_pods_budgets_and_their_owners() {
    let drain = |kind| leeway::drain(&without(SHOP, &[kind]), &Nodes::All, false, &Settings::default(), NOW);
    for kind in [Kind::Pod, Kind::PodDisruptionBudget, Kind::PodUnavailableBudget, Kind::StatefulSet] {
        assert_eq!(drain(kind).unwrap_err(), DrainError::Unread(Unread(kind)));
    }
    assert!(drain(Kind::CloneSet).unwrap().completes);
}

#[test]
fn a_budget_without_its_pods_or_their_owner_is_not_checked() {
    for kind in [Kind::Pod, Kind::StatefulSet, Kind::PodDisruptionBudget] {
        let answer = leeway::budgets(&without(SHOP, &[kind]), NOW);
        assert!(answer.budgets.is_empty());
        assert!(answer.not_checked[0].reason.starts_with(kind.plural()));
    }
    assert_eq!(leeway::budgets(&without(SHOP, &[Kind::Deployment]), NOW).budgets.len(), 1);
}

#[test]
fn only_hazards_that_need_nothing_unread_are_found() {
    let check = |text: &str| leeway::check(&without(text, &[Kind::Pod, Kind::StatefulSet]), &Settings::default(), NOW);
    let sound = check(SHOP);
    assert_eq!(sound.findings, []);
    for rule in ["StatefulSet", "budget-selects-nothing"] {
        assert!(sound.not_checked.iter().any(|gap| gap.rule == rule && gap.reason.starts_with("statefulsets")));
    }

    let findings = check(&SHOP.replace("maxUnavailable: 1", "maxUnavailable: 0")).findings;
    assert_eq!(findings.iter().map(|finding| finding.rule).collect::<Vec<_>>(), ["budget-blocks-eviction"]);
    assert_eq!((&findings[0].location, &findings[0].fix), (&None, &None));
}

#[test]
fn an_unread_workload_or_revision_is_not_said_to_be_missing() {
    for kind in [Kind::StatefulSet, Kind::ControllerRevision] {
        assert_eq!(leeway::history(&without(SHOP, &[kind]), &db()).unwrap_err(), TargetError::Unread(Unread(kind)));
    }
}

#[test]
fn a_question_asks_for_no_more_than_it_needs() {
    assert_eq!(Question::History(&db()).kinds(PodMode::Given), [Kind::StatefulSet, Kind::ControllerRevision].into());
    let files = Input::from_text(File::named("shop.yaml"), SHOP);
    assert_eq!(Question::Budgets.namespaces(&files), Some(["default".into()].into()));
    assert_eq!(Question::Drain.namespaces(&files), None);
}

#[test]
fn an_undo_is_bound_to_the_workload_that_it_saw() {
    let undo = leeway::undo(&without(SHOP, &[]), &db(), 1, &Settings::default(), NOW).unwrap();
    let patch_after = |from: &str, to: &str| {
        let stored = SHOP.split("---").next().unwrap().replace(from, to);
        undo.patch_for(&leeway::parse_document(&stored).unwrap())
    };
    let Ok(Some(Patch::Strategic(patch))) = patch_after("uid: db", "uid: db, resourceVersion: '7'") else { panic!() };
    assert_eq!(patch.at("metadata.resourceVersion").str(), "7");
    assert_eq!(patch_after("db:2", "db:3").unwrap_err(), Changed::Template);
    assert_eq!(patch_after("uid: db", "uid: other").unwrap_err(), Changed::Replaced);
}
