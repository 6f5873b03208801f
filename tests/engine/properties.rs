//! What must hold for any input, tried on seeded inputs that fit together.

use fastrand::Rng;
use leeway::{Drain, Nodes, Outcome, Settings, Target};
use serde_json::json;

use crate::manifests::*;
use crate::{cluster, fired, fixed, now, read};

fn for_seeds(property: impl Fn(&mut Rng) -> bool) {
    let applicable = (0..400).filter(|seed| property(&mut Rng::with_seed(*seed))).count();
    assert!(applicable >= 40, "only {applicable} inputs put the property to the test");
}

fn pick<'a>(rng: &mut Rng, choices: &[&'a str]) -> &'a str {
    choices[rng.usize(..choices.len())]
}

fn amount(rng: &mut Rng) -> String {
    if rng.bool() { rng.u8(..6).to_string() } else { format!("{}%", rng.u8(..=100)) }
}

fn limit(rng: &mut Rng) -> String {
    format!("{}: {}", pick(rng, &["minAvailable", "maxUnavailable"]), amount(rng))
}

fn drain_all(text: &str) -> Drain {
    leeway::drain(&cluster(text), &Nodes::All, true, &Settings::default(), now()).unwrap()
}

#[test]
fn every_pod_is_placed_once_and_no_subset_exceeds_its_cap() {
    for_seeds(|rng| {
        let kind = pick(rng, &["Deployment", "StatefulSet"]);
        let most = if rng.bool() { 30 } else { 1 << 31 };
        let (replicas, in_percent) = (rng.i64(0..most), kind == "Deployment" && rng.bool());
        let caps: Vec<_> = (0..rng.usize(1..6)).map(|_| (rng.u8(..5) > 0).then(|| rng.i64(0..40))).collect();
        let written = |cap: &Option<i64>| {
            cap.map_or("null".to_owned(), |cap| format!("{cap}{}", if in_percent { "%" } else { "" }))
        };
        let subsets: Vec<_> = caps
            .iter()
            .enumerate()
            .map(|(index, cap)| format!("{{name: s{index}, patch: {{}}, maxReplicas: {}}}", written(cap)))
            .collect();
        let text = workload(kind, "web", &format!("replicas: {replicas}"))
            + &spread_of(&format!("apps/v1/{kind}"), &format!("subsets: [{}]", subsets.join(", ")));

        let spread = leeway::spreads(&cluster(&text), None).spreads.remove(0);
        assert_eq!(
            spread.subsets.iter().map(|subset| subset.pods).sum::<i64>() + spread.unassigned,
            replicas,
            "{text}"
        );
        for (subset, cap) in spread.subsets.iter().zip(caps) {
            let most = cap.map_or(replicas, |cap| if in_percent { (cap * replicas + 99) / 100 } else { cap });
            assert!((0..=most).contains(&subset.pods) && subset.diff.is_empty(), "{text}");
        }
        true
    });
}

/// A workload with live pods on four nodes, under a budget, as separate documents.
fn live_application(rng: &mut Rng, name: &str) -> Vec<String> {
    let (kind, replicas) = (pick(rng, &["StatefulSet", "ReplicaSet"]), rng.usize(1..8));
    let budget = if rng.u8(..4) == 0 { kruise_budget(&limit(rng)) } else { budget(&limit(rng)) };
    let metadata = format!("annotations: {{kruise.io/related-pub: web}}, {}", owned_by("apps/v1", kind, "web"));
    let pods = (0..replicas).map(|ordinal| {
        let status = if rng.u8(..8) == 0 { UNREADY } else { READY };
        pod(&format!("web-{ordinal}"), &metadata, status).replace("nodeName: a", &format!("nodeName: n{}", rng.u8(..4)))
    });
    pods.chain([workload(kind, "web", &format!("replicas: {replicas}")), budget])
        .map(|text| text.replace("web", name))
        .collect()
}

#[test]
fn no_eviction_takes_a_budget_below_its_desired_count() {
    for_seeds(|rng| {
        let text = live_application(rng, "web").concat();
        let desired = leeway::budgets(&cluster(&text), now()).budgets[0].status.as_ref().unwrap().desired;
        let drain = drain_all(&text);
        assert!(drain.workloads.iter().all(|low| low.fewest_ready >= desired), "{text}");
        !drain.workloads.is_empty() && desired > 0
    });
}

#[test]
fn the_order_of_the_input_does_not_matter() {
    for_seeds(|rng| {
        let mut documents: Vec<_> =
            ["a", "b", "c"].into_iter().flat_map(|name| live_application(rng, &format!("app{name}"))).collect();
        let answers = |text: String| json!([drain_all(&text), leeway::budgets(&cluster(&text), now()), fired(&text)]);
        let in_order = answers(documents.concat());
        rng.shuffle(&mut documents);
        assert_eq!(answers(documents.concat()), in_order);
        true
    });
}

#[test]
fn where_a_budget_is_said_to_block_the_drain_is_blocked_until_it_is_fixed() {
    for_seeds(|rng| {
        let names = ["web", "api"].into_iter().take(rng.usize(1..=2));
        let workloads: String = names
            .map(|name| {
                workload(
                    pick(rng, &["Deployment", "StatefulSet", "CloneSet"]),
                    name,
                    &format!("replicas: {}", rng.u8(..5)),
                )
            })
            .collect();
        let text = workloads + &team_budget(&limit(rng));
        let fires = fired(&text).contains(&"budget-blocks-eviction");
        assert_eq!(drain_all(&text).completes, !fires, "{text}");
        assert!(drain_all(&fixed(&text)).completes, "{text}");
        fires
    });
}

/// A workload, and the surge and unavailability that its strategy comes to.
fn rolling_workload(rng: &mut Rng) -> (String, i64, i64, i64) {
    let (replicas, surge) = (rng.i64(1..30), rng.i64(0..4));
    let unavailable = rng.i64(i64::from(surge == 0)..4);
    let numbers = format!("maxSurge: {surge}, maxUnavailable: {unavailable}");
    let (kind, strategy, surge, unavailable) = match rng.u8(..5) {
        0 => ("Deployment", format!("strategy: {{rollingUpdate: {{{numbers}}}}}"), surge, unavailable),
        1 => (
            "CloneSet",
            format!("updateStrategy: {{type: {}, {numbers}}}", pick(rng, &["ReCreate", "InPlaceIfPossible"])),
            surge,
            unavailable,
        ),
        2 => (
            "DaemonSet",
            format!("updateStrategy: {{rollingUpdate: {{{numbers}}}}}"),
            surge,
            if surge > 0 { 0 } else { unavailable },
        ),
        3 => (
            "AdvancedStatefulSet",
            format!("podManagementPolicy: Parallel, updateStrategy: {{rollingUpdate: {{{numbers}}}}}"),
            0,
            unavailable.max(1),
        ),
        _ => ("StatefulSet", String::new(), 0, 1),
    };
    (workload(kind, "web", &format!("replicas: {replicas}, {strategy}")), replicas, surge, unavailable)
}

#[test]
fn without_a_budget_a_rolling_update_keeps_within_its_surge_and_unavailability() {
    for_seeds(|rng| {
        let (before, replicas, surge, unavailable) = rolling_workload(rng);
        let nodes: String = (0..replicas).map(|index| node(&format!("n{index}"), "a")).collect();
        let (change, new_pods_ready) = (read(&before.replace("image: web", "image: next")), rng.bool());
        let rollout =
            leeway::rollout(&cluster(&(nodes + &before)), &change, new_pods_ready, &Settings::default(), now())
                .unwrap()
                .rollouts
                .remove(0);
        assert!(
            rollout.most_pods <= replicas + surge && rollout.fewest_ready >= replicas - unavailable,
            "{before}{rollout:?}"
        );
        assert_eq!(rollout.completes, new_pods_ready, "{before}");
        true
    });
}

#[test]
fn every_rollout_ends_whatever_changes_and_whatever_the_budget() {
    for_seeds(|rng| {
        let (before, replicas, ..) = rolling_workload(rng);
        let size = rng.i64(0..30);
        let change = before
            .replace("image: web", pick(rng, &["image: web", "image: next"]))
            .replace(&format!("replicas: {replicas}"), &format!("replicas: {size}"));
        let played = leeway::rollout(
            &cluster(&(before + &kruise_budget(&limit(rng)))),
            &read(&change),
            rng.bool(),
            &Settings::default(),
            now(),
        );
        let waves = played.unwrap().rollouts.remove(0).waves;
        assert!(waves.len() as i64 <= 2 * (replicas + size) + 2, "{change}");
        assert!(
            waves.iter().all(|wave| wave.old >= 0 && wave.new >= 0 && (0..=wave.old + wave.new).contains(&wave.ready)),
            "{change}"
        );
        true
    });
}

#[test]
fn undoing_twice_returns_the_template() {
    for_seeds(|rng| {
        let kind = pick(rng, &["Deployment", "StatefulSet", "DaemonSet", "CloneSet"]);
        let api_version = if kind == "CloneSet" { "apps.kruise.io/v1alpha1" } else { "apps/v1" };
        let template = |image: usize| json!({"metadata": {"labels": {"app": "web"}}, "spec": {"containers": [{"name": "main", "image": format!("web:{image}")}]}});
        // Each revision's number, with the image that it holds.
        let undo = |revisions: &[(i64, usize)], live: &serde_json::Value| {
            let records = revisions.iter().map(|(number, image)| {
                let owner = json!({"apiVersion": api_version, "kind": kind, "name": "web", "controller": true});
                let metadata = json!({"name": format!("web-{image}"), "ownerReferences": [owner], "annotations": {"deployment.kubernetes.io/revision": number.to_string()}});
                let (kind, spec) = (if kind == "Deployment" { "ReplicaSet" } else { "ControllerRevision" }, json!({"replicas": 0, "template": template(*image)}));
                json!({"apiVersion": "apps/v1", "kind": kind, "metadata": metadata, "revision": number, "spec": spec, "data": {"spec": spec}})
            });
            let workload = json!({"apiVersion": api_version, "kind": kind, "metadata": {"name": "web"}, "spec": {"template": live}});
            let text = records.chain([workload]).collect::<serde_json::Value>().to_string();
            leeway::undo(
                &cluster(&text),
                &Target { path: format!("{kind}/web"), namespace: None },
                0,
                &Settings::default(),
                now(),
            )
            .unwrap()
        };
        let mut revisions: Vec<_> =
            (0..rng.usize(2..12)).map(|image| (image as i64 * 3 + rng.i64(1..3), image)).collect();
        let (previous, live) = (revisions.len() - 2, template(revisions.len() - 1));
        let once = undo(&revisions, &live);
        revisions[previous].0 = *once.history_after.last().unwrap();
        let twice = undo(&revisions, &json!(once.template));
        assert_eq!(
            (once.outcome, json!(once.template), json!(twice.template)),
            (Outcome::RolledBack, template(previous), live)
        );
        true
    });
}
