//! Each rule stays silent where its documentation says that it does. Every test starts from manifests on which the
//! rule fires, so that no clause can pass by accident.

use leeway::rules;

use crate::fired;
use crate::manifests::*;

pub const APART: &str = "affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: \
    [{topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {app: web}}}]}}";

#[track_caller]
fn silent<const N: usize>(rule: &str, firing: String, clauses: [(&str, String); N]) {
    assert!(fired(&firing).contains(&rule), "it does not fire to begin with");
    for (clause, text) in clauses {
        let findings = crate::check(&text).findings;
        assert!(findings.iter().all(|finding| finding.rule != rule), "it fires despite: {clause}");
        let is_excused =
            |finding: &leeway::Finding| finding.severity != leeway::Severity::Invalid || clause.contains("refused");
        assert!(findings.iter().all(is_excused), "the manifests are invalid: {clause}: {findings:#?}");
    }
}

fn db_pod(name: &str, labels: &str) -> String {
    pod(name, &owned_by("x.example/v1", "Db", "d"), READY).replace("{app: web}", labels)
}

fn operated(budget: String) -> String {
    budget.replace("{name: web}", &format!("{{name: web, {}}}", owned_by("x.example/v1", "Db", "d")))
}

#[test]
fn budget_blocks_eviction() {
    let leader = db_pod("d-1", "{app: web}") + &operated(budget("minAvailable: 1"));
    silent(
        "budget-blocks-eviction",
        leader.clone(),
        [
            ("a leader guard", leader + &db_pod("d-2", "{role: standby}")),
            ("only a Job is left", web(0) + &workload("Job", "job", "") + &team_budget("minAvailable: 1")),
            ("an owner that is not in the input", set_pods(&[READY]) + &budget("minAvailable: 2")),
            (
                "an autoscaler's placeholder",
                web(1) + &autoscaler(1, 7).replace('7', "$MAX") + &budget("minAvailable: 1"),
            ),
            ("scaled to 0", web(0) + &budget("maxUnavailable: 0")),
            ("an autoscaler that 0 switches off", web(0) + &autoscaler(1, 1) + &budget("minAvailable: 1")),
            ("room when summed", web(1) + &workload("Deployment", "api", "") + &team_budget("minAvailable: 1")),
            ("only a Job", workload("Job", "web", "") + &budget("minAvailable: 1")),
            ("only a DaemonSet", workload("DaemonSet", "web", "") + &node("a", "a") + &budget("minAvailable: 1")),
            ("EVICT is not guarded", web(1) + &kruise_budget("minAvailable: 1, protectOperations: [UPDATE]")),
            ("no source, and a limit that depends on the size", budget("minAvailable: 99%")),
            ("it selects nothing", workload("Deployment", "api", "") + &budget("maxUnavailable: 0")),
            ("it needs a scale", web(2) + &workload("Job", "job", "") + &team_budget("maxUnavailable: 0")),
        ],
    );
}

#[test]
fn budget_blocks_at_min_scale() {
    silent(
        "budget-blocks-at-min-scale",
        web(5) + &autoscaler(2, 9) + &budget("minAvailable: 2"),
        [
            ("no autoscaler", web(2) + &budget("minAvailable: 2")),
            ("size 0", web(0) + &autoscaler(2, 9) + &budget("minAvailable: 2")),
            (
                "EVICT is not guarded",
                web(5) + &autoscaler(2, 9) + &kruise_budget("minAvailable: 2, protectOperations: [UPDATE]"),
            ),
            ("it blocks at every size", web(5) + &autoscaler(2, 9) + &budget("minAvailable: 9")),
        ],
    );
}

#[test]
fn budget_without_limit() {
    silent(
        "budget-without-limit",
        budget(""),
        [
            ("it selects nothing", workload("Deployment", "api", "") + &budget("")),
            ("Kruise's is refused", web(3) + &kruise_budget("")),
        ],
    );
}

#[test]
fn budget_selects_nothing() {
    let api = workload("Deployment", "api", "");
    let custom = |spec| api.clone() + &object("x.example/v1", "Db", "name: d", spec) + &budget("minAvailable: 1");
    silent(
        "budget-selects-nothing",
        custom("size: 3"),
        [
            (
                "no source in its namespace",
                api.replace("{name: api}", "{name: api, namespace: other}") + &budget("minAvailable: 1"),
            ),
            ("a match at size 0", api.clone() + &web(0) + &budget("minAvailable: 1")),
            ("a controller owner", api.clone() + &operated(budget("minAvailable: 1"))),
            ("replicas", custom("replicas: 3")),
            ("instances", custom("groups: [{instances: 3}]")),
            ("containers", custom("pod: {containers: []}")),
            (
                "a label that only live pods have",
                web_set(1)
                    + &set_pods(&[READY]).replace("{app: web}", "{role: primary}")
                    + &budget_of("p", "matchLabels: {role: primary}", "minAvailable: 0"),
            ),
        ],
    );
}

#[test]
fn budget_overlap() {
    silent(
        "budget-overlap",
        web(3) + &budget("maxUnavailable: 1") + &team_budget("maxUnavailable: 1"),
        [
            (
                "no common source",
                web(3)
                    + &workload("Deployment", "api", "")
                    + &budget("maxUnavailable: 1")
                    + &budget_of("api", "matchLabels: {team: shop, app: api}", "maxUnavailable: 1"),
            ),
            ("selectors that could meet", budget("maxUnavailable: 1") + &team_budget("maxUnavailable: 1")),
            ("one of each kind", web(3) + &budget("maxUnavailable: 1") + &kruise_budget("maxUnavailable: 1")),
        ],
    );
}

#[test]
fn budget_needs_scale() {
    let both = web(3) + &workload("Job", "job", "");
    let without_jobs =
        "matchLabels: {team: shop}, matchExpressions: [{key: batch.kubernetes.io/job-name, operator: DoesNotExist}]";
    silent(
        "budget-needs-scale",
        both.clone() + &team_budget("maxUnavailable: 1"),
        [
            ("an integer minAvailable", both.clone() + &team_budget("minAvailable: 1")),
            ("Jobs are left out", both + &budget_of("team", without_jobs, "maxUnavailable: 1")),
            ("bare pods beside a workload", web(3) + &pod("bare", "", "") + &budget("maxUnavailable: 1")),
            ("an unknown definition", db_pod("d-1", "{app: web}") + &budget("maxUnavailable: 1")),
        ],
    );
}

#[test]
fn budget_too_broad() {
    let two = web(2) + &workload("Deployment", "api", "replicas: 6");
    silent(
        "budget-too-broad",
        two.clone() + &team_budget("maxUnavailable: 2"),
        [
            ("one image", two.replace("image: api", "image: 'web:canary'") + &team_budget("maxUnavailable: 2")),
            ("less room than any source", two.clone() + &team_budget("maxUnavailable: 1")),
            ("it protects nothing", two + &team_budget("minAvailable: 0")),
        ],
    );
}

#[test]
fn budget_protects_nothing() {
    silent(
        "budget-protects-nothing",
        web(2) + &budget("maxUnavailable: 100%"),
        [
            ("a single pod", web(1) + &budget("maxUnavailable: 1")),
            ("a floor of one", web(1) + &autoscaler(1, 5) + &budget("maxUnavailable: 1")),
        ],
    );
}

#[test]
fn budget_held_by_unready_pods() {
    let single = |status| web_set(1) + &set_pods(&[status]);
    silent(
        "budget-held-by-unready-pods",
        single(UNREADY) + &budget("maxUnavailable: 1"),
        [
            ("AlwaysAllow", single(UNREADY) + &budget("maxUnavailable: 1, unhealthyPodEvictionPolicy: AlwaysAllow")),
            ("the budget is met", web_set(2) + &set_pods(&[READY, UNREADY]) + &budget("maxUnavailable: 1")),
            ("pending", single("phase: Pending") + &budget("maxUnavailable: 1")),
            ("finished", single("phase: Failed") + &budget("maxUnavailable: 1")),
            ("a recent change", single(JUST_UNREADY) + &budget("maxUnavailable: 1")),
            ("Kruise's", single(UNREADY) + &kruise_budget("maxUnavailable: 1")),
            ("only manifests", web_set(1) + &budget("maxUnavailable: 1")),
        ],
    );
}

#[test]
fn budget_exhausted() {
    let three = |pods: String| web_set(3) + &pods + &budget("maxUnavailable: 1");
    let short = set_pods(&[READY, READY, UNREADY]);
    silent(
        "budget-exhausted",
        three(short.clone()),
        [
            ("no healthy pod", three(set_pods(&[UNREADY; 3]))),
            (
                "a deletion in flight",
                three(short.replace("name: web-2,", "name: web-2, deletionTimestamp: '2030-01-01T12:00:00Z',")),
            ),
            (
                "an eviction in flight",
                three(set_pods(&[READY; 3])) + "status: {disruptedPods: {web-0: '2030-01-01T11:59:50Z'}}\n",
            ),
            ("a recent change", three(set_pods(&[READY, READY, JUST_UNREADY]))),
            (
                "a stale stored status",
                three(set_pods(&[READY; 3]))
                    + "status: {disruptionsAllowed: 0, currentHealthy: 2, desiredHealthy: 2}\n",
            ),
        ],
    );
}

#[test]
fn pub_stalls_rollout() {
    let tight = kruise_budget("maxUnavailable: 0");
    let in_place = workload("CloneSet", "web", "replicas: 3, updateStrategy: {type: InPlaceIfPossible}") + &tight;
    silent(
        "pub-stalls-rollout",
        web_set(3) + &tight,
        [
            ("a PodDisruptionBudget", web_set(3) + &budget("maxUnavailable: 0")),
            (
                "a rolling Deployment",
                workload(
                    "Deployment",
                    "web",
                    "replicas: 3, strategy: {rollingUpdate: {maxSurge: 0, maxUnavailable: 1}}",
                ) + &tight,
            ),
            (
                "a CloneSet that surges",
                workload("CloneSet", "web", "replicas: 3, updateStrategy: {maxSurge: 1}") + &tight,
            ),
            ("DELETE is not guarded", web_set(3) + &kruise_budget("maxUnavailable: 0, protectOperations: [EVICT]")),
            ("OnDelete", workload("StatefulSet", "web", "replicas: 3, updateStrategy: {type: OnDelete}") + &tight),
            ("in place", in_place.clone()),
        ],
    );
    let gated = crate::settings("kruiseFeatureGates: {PodUnavailableBudgetUpdateGate: true}");
    assert!(
        leeway::check(&crate::cluster(&in_place), &gated, crate::now())
            .findings
            .iter()
            .any(|finding| finding.rule == "pub-stalls-rollout")
    );
}

#[test]
fn pub_not_enforced() {
    let bare = pod("a", "", "") + &pod("b", "", "");
    let unlinked = web_set(2) + &set_pods(&[READY; 2]);
    silent(
        "pub-not-enforced",
        bare.clone() + &kruise_budget("maxUnavailable: 1"),
        [
            ("an integer minAvailable", bare + &kruise_budget("minAvailable: 1")),
            (
                "a digest in a manifest",
                web(2).replace("image: web", &format!("image: 'web@sha256:{}'", "a".repeat(64)))
                    + &kruise_budget("maxUnavailable: 1"),
            ),
            (
                "ignored pods",
                unlinked.clone() + &kruise_budget("maxUnavailable: 1, ignoredPodSelector: {matchLabels: {app: web}}"),
            ),
            (
                "no-protect",
                unlinked.replace("ownerRef", "annotations: {pub.kruise.io/no-protect: 'true'}, ownerRef")
                    + &kruise_budget("maxUnavailable: 1"),
            ),
            (
                "a budget that is yet to be applied",
                unlinked.replace("ownerRef", "uid: u, ownerRef") + &kruise_budget("maxUnavailable: 1"),
            ),
        ],
    );
}

#[test]
fn spread_target_missing() {
    silent(
        "spread-target-missing",
        web_set(3) + &spread("subsets: [{name: a}]"),
        [
            ("no source", spread("subsets: [{name: a}]")),
            ("another version", web(3) + &spread_of("apps/v1beta2/Deployment", "subsets: [{name: a}]")),
        ],
    );
}

#[test]
fn spread_capacity_short() {
    silent(
        "spread-capacity-short",
        web(3) + &spread("subsets: [{name: a, maxReplicas: 2}]"),
        [
            ("an open subset", web(3) + &spread("subsets: [{name: a, maxReplicas: 2}, {name: b}]")),
            ("percentages", web(3) + &spread("subsets: [{name: a, maxReplicas: 100%}]")),
            ("an exact fit", web(2) + &spread("subsets: [{name: a, maxReplicas: 2}]")),
            (
                "a filter",
                web(3)
                    + &spread(
                        "targetFilter: {selector: {matchLabels: {app: web}}}, subsets: [{name: a, maxReplicas: 2}]",
                    ),
            ),
            (
                "a filter that selects nothing",
                web(3) + &spread("targetFilter: {}, subsets: [{name: a, maxReplicas: 2}]"),
            ),
        ],
    );
}

const RESCHEDULING: &str = "scheduleStrategy: {type: Adaptive, adaptive: {rescheduleCriticalSeconds: 30}}";

#[test]
fn spread_subset_unused() {
    silent(
        "spread-subset-unused",
        web(3) + &spread("scheduleStrategy: {type: Adaptive}, subsets: [{name: a}, {name: b}]"),
        [
            ("rescheduling", web(3) + &spread(&format!("{RESCHEDULING}, subsets: [{{name: a}}, {{name: b}}]"))),
            ("a cap of 0", web(3) + &spread("subsets: [{name: a}, {name: b, maxReplicas: 0}]")),
            (
                "overflow not reached",
                web(3) + &spread("subsets: [{name: a, maxReplicas: 5}, {name: b, maxReplicas: 5}, {name: c}]"),
            ),
            (
                "fewer pods than subsets",
                web(1) + &spread("subsets: [{name: a, maxReplicas: 50%}, {name: b, maxReplicas: 50%}]"),
            ),
            ("a misread cap", web(3) + &spread("subsets: [{name: a}, {name: b, maxReplicas: '100'}]")),
        ],
    );
}

#[test]
fn spread_subset_unschedulable() {
    let in_b = "{matchExpressions: [{key: zone, operator: In, values: [b]}]}";
    let required =
        |more| spread(&format!("subsets: [{{name: b, requiredNodeSelector: {in_b}}}, {{name: rest}}], {more}"));
    let in_a = workload_with("Deployment", "web", "", "nodeSelector: {zone: a}");
    silent(
        "spread-subset-unschedulable",
        web(3) + &node("n", "a") + &required(""),
        [
            (
                "a preferred term",
                in_a.clone()
                    + &spread(&format!(
                        "subsets: [{{name: b, preferredNodeSelector: [{{weight: 1, preference: {in_b}}}]}}]"
                    )),
            ),
            ("no Nodes", web(3) + &required("")),
            ("rescheduling", web(3) + &node("n", "a") + &required(RESCHEDULING)),
            ("a subset without pods", in_a + &required("").replace("name: b,", "name: b, maxReplicas: 0,")),
        ],
    );
}

#[test]
fn spread_patch_breaks_pod() {
    let patched = |patch| web(3) + &spread(&format!("subsets: [{{name: a, patch: {patch}}}]"));
    silent(
        "spread-patch-breaks-pod",
        patched("{metadata: {labels: {app: null}}}"),
        [
            ("a new label", patched("{metadata: {labels: {zone: a}}}")),
            ("a label outside the selector", patched("{metadata: {labels: {team: other}}}")),
            ("a complete container", patched("{spec: {containers: [{name: proxy, image: proxy}]}}")),
        ],
    );
}

#[test]
fn spread_filter_selects_nothing() {
    let filter = "targetFilter: {selector: {matchLabels: {role: worker}}}, subsets: [{name: a}]";
    let custom = object("x.example/v1", "Db", "name: web", "replicas: 3") + &spread_of("x.example/v1/Db", filter);
    silent(
        "spread-filter-selects-nothing",
        web(3) + &spread(filter),
        [
            ("a custom target", custom),
            (
                "a pod's index",
                web_set(3)
                    + &spread_of(
                        "apps/v1/StatefulSet",
                        &filter.replace("role: worker", "apps.kubernetes.io/pod-index: '0'"),
                    ),
            ),
        ],
    );
}

#[test]
fn rollout_surge_deadlock() {
    let claim = |mode| object("v1", "PersistentVolumeClaim", "name: data", &format!("accessModes: [{mode}]"));
    let mounting = |spec, pod| {
        workload_with(
            "Deployment",
            "web",
            spec,
            &format!("volumes: [{{name: d, persistentVolumeClaim: {{claimName: data}}}}], {pod}"),
        )
    };
    let one_node = "nodeSelector: {kubernetes.io/hostname: a}";
    let nodes = node("a", "a") + &node("b", "a");
    silent(
        "rollout-surge-deadlock",
        claim("ReadWriteOncePod") + &mounting("", one_node),
        [
            ("Recreate", claim("ReadWriteOnce") + &mounting("strategy: {type: Recreate}", "")),
            ("25% of 4 is 1", claim("ReadWriteOnce") + &mounting("replicas: 4", "")),
            ("no claim", mounting("", "")),
            ("a shared claim", claim("ReadWriteOnce, ReadWriteMany") + &mounting("", "")),
            ("one node", claim("ReadWriteOnce") + &mounting("", one_node)),
            ("no Nodes", workload_with("Deployment", "web", "replicas: 2", APART)),
            ("a spare node", nodes.clone() + &workload_with("Deployment", "web", "replicas: 1", APART)),
            (
                "only its own revision",
                nodes
                    + &workload_with(
                        "Deployment",
                        "web",
                        "replicas: 2",
                        &APART.replace("topologyKey", "matchLabelKeys: [pod-template-hash], topologyKey"),
                    ),
            ),
        ],
    );
}

#[test]
fn rollout_partition_holds_all() {
    let held = workload("StatefulSet", "web", "replicas: 3, updateStrategy: {rollingUpdate: {partition: 5}}");
    let steered =
        object("rollouts.kruise.io/v1beta1", "Rollout", "name: r", "workloadRef: {kind: StatefulSet, name: web}");
    silent(
        "rollout-partition-holds-all",
        held.clone(),
        [
            ("a canary", held.replace("partition: 5", "partition: 2")),
            ("OnDelete", held.replace("rollingUpdate", "type: OnDelete, rollingUpdate")),
            ("a controller owner", operated(held.clone())),
            ("a Kruise Rollout", held + &steered),
        ],
    );
}

#[test]
fn statefulset_rollback_stuck() {
    let stuck = |spec, status| {
        let pod = set_pods(&[status]).replace("{app: web}", "{controller-revision-hash: bad}");
        workload("StatefulSet", "web", spec) + "status: {updateRevision: good}\n" + &pod
    };
    silent(
        "statefulset-rollback-stuck",
        stuck("", UNREADY),
        [
            ("Parallel", stuck("podManagementPolicy: Parallel", UNREADY)),
            ("OnDelete", stuck("updateStrategy: {type: OnDelete}", UNREADY)),
            ("the update revision", stuck("", UNREADY).replace("hash: bad", "hash: good")),
            ("below the partition", stuck("replicas: 2, updateStrategy: {rollingUpdate: {partition: 1}}", UNREADY)),
            (
                "terminating",
                stuck("", UNREADY).replace("ownerRef", "deletionTimestamp: '2030-01-01T12:00:00Z', ownerRef"),
            ),
            ("finished", stuck("", "phase: Failed")),
            ("a recent change", stuck("", JUST_UNREADY)),
        ],
    );
}

#[test]
fn cpms_zone_quorum() {
    let bad = rules::find("cpms-zone-quorum").unwrap().bad;
    silent(
        "cpms-zone-quorum",
        bad.replace("{zone: b}", "{zone: b}, {zone: a}"),
        [
            ("one domain", bad.replace(", {zone: b}", "")),
            (
                "no domains",
                bad.lines().filter(|line| !line.contains("failureDomains")).flat_map(|line| [line, "\n"]).collect(),
            ),
        ],
    );
}

#[test]
fn cpms_replaces_machines() {
    let rule = rules::find("cpms-replaces-machines").unwrap();
    let in_three_zones = rule.good.replacen("zone: a, m", "zone: b, m", 1).replacen("zone: a, m", "zone: c, m", 1);
    silent(
        rule.id,
        rule.bad.to_owned(),
        [
            ("OnDelete", rule.bad.replace("state: Active", "state: Active\n  strategy: {type: OnDelete}")),
            ("no Machines", rule.bad.split("---\napiVersion: machine.openshift.io/v1beta1").next().unwrap().to_owned()),
            (
                "the order of keys",
                rule.good.replace("zone: a, machineType: n2-standard-8", "machineType: n2-standard-8, zone: a"),
            ),
            ("the order of domains", in_three_zones.replace("[{zone: a}]", "[{zone: c}, {zone: a}, {zone: b}]")),
        ],
    );
}
