//! What each fuzz target does with its bytes. The ordinary tests run the same on every file of fuzz/seeds.

use leeway::admission::{Request, admit};
use leeway::{Cluster, File, Framer, Input, Nodes, PodMode, Settings, Timestamp};

const NOW: Timestamp = Timestamp::UNIX_EPOCH;

fn cluster(text: &str) -> Cluster {
    Cluster::new(Input::from_text(File::named("fuzz"), text), PodMode::Auto)
}

/// Any bytes as a file: they are checked, and the fixes that are offered leave a file that reads as well as before.
pub fn reader(bytes: &[u8]) {
    let mut input = Input::default();
    input.extend(Framer::new(File::named("fuzz"), bytes).flatten().map(|batch| batch.parse()));
    let (read, problems) = (input.read, input.problems.len());
    let check = leeway::check(&Cluster::new(input, PodMode::Auto), &Settings::default(), NOW);
    assert!(check.findings.iter().all(|finding| !(finding.message.clone() + &finding.hint).contains(char::is_control)));

    if let Ok(text) = str::from_utf8(bytes) {
        leeway::without_secrets(text);
        let (fixed, _) = leeway::apply_fixes(text, check.findings.iter().filter_map(|finding| finding.fix.as_ref()));
        let fixed = Input::from_text(File::named("fuzz"), &fixed);
        assert_eq!((fixed.read, fixed.problems.len()), (read, problems));
    }
}

/// A line of JSON for a pod template, and one for a subset's patch.
pub fn patch(bytes: &[u8]) {
    let Some((template, patch)) = str::from_utf8(bytes).ok().and_then(|text| text.split_once('\n')) else { return };
    let target = r#""apiVersion": "apps/v1", "kind": "Deployment""#;
    let cluster = cluster(&format!(
        r#"{{{target}, "metadata": {{"name": "web", "uid": "1"}}, "spec": {{"template": {template}}}}}
        {{"apiVersion": "apps.kruise.io/v1beta1", "kind": "WorkloadSpread", "metadata": {{"name": "web"}},
        "spec": {{"targetRef": {{{target}, "name": "web"}}, "subsets": [{{"name": "a", "patch": {patch}}}]}}}}"#
    ));
    leeway::check(&cluster, &Settings::default(), NOW);
    leeway::spreads(&cluster, None);
}

/// A line of JSON for an AdmissionRequest, and then the objects that exist.
pub fn admission(bytes: &[u8]) {
    let Some((request, objects)) = str::from_utf8(bytes).ok().and_then(|text| text.split_once('\n')) else { return };
    let settings = r#"{"guardDeletes": true, "denyAcrossObjects": true, "kruiseFeatureGates": {"PodUnavailableBudgetUpdateGate": true}}"#;
    let settings = Settings::from_value(&settings.parse().unwrap()).unwrap();
    if let Ok(request) = serde_json::from_str::<Request>(request) {
        let response = admit(&request, &settings, &cluster(objects), NOW);
        assert_eq!(response.allowed(), response.causes.is_empty());
        assert!(!response.message().into_iter().chain(response.warnings()).any(|line| line.contains(char::is_control)));
    }
}

/// A line of JSON for a change, and then the objects that exist.
pub fn simulations(bytes: &[u8]) {
    let Some((change, objects)) = str::from_utf8(bytes).ok().and_then(|text| text.split_once('\n')) else { return };
    let (cluster, settings, flag) = (cluster(objects), Settings::default(), bytes.len().is_multiple_of(2));
    let _ = leeway::rollout(&cluster, &Input::from_text(File::named("change"), change), flag, &settings, NOW);
    let named = Nodes::Named(leeway::node_names(&cluster).into_iter().map(str::to_owned).collect());
    for drain in
        [Nodes::All, named].iter().filter_map(|nodes| leeway::drain(&cluster, nodes, flag, &settings, NOW).ok())
    {
        assert_eq!(drain.completes, drain.causes.is_empty());
    }
    for target in leeway::targets(&cluster) {
        let _ = leeway::undo(&cluster, &target, 0, &settings, NOW);
    }
    for budget in leeway::budgets(&cluster, NOW).budgets.iter().take(2) {
        leeway::budget_detail(&cluster, &budget.object, &[], &settings, NOW);
    }
    leeway::spreads(&cluster, None);
    leeway::status(&cluster);
}
