use crate::field::Place;
use crate::model::{Kind, Method, Selector, TEMPLATE_HASH, Workload};
use crate::pod::REQUIRED;
use crate::report::Severity;
use crate::rules::{Check, Edit, Remedy, Rule, Scope, Verdict};
use crate::value::Value;
use crate::words::{count, quoted};

pub(in crate::rules) static RULE: Rule = Rule {
    id: "rollout-surge-deadlock",
    severity: Severity::Warning,
    checks: "A rolling Deployment must start a new pod before an old one may go, but the new pod cannot run \
        beside the old: it mounts a claim that only one node or pod can use, or its required anti-affinity \
        leaves no node for it.",
    why: "The new pod waits for the old one to go, and the old one for the new one to be ready. The default \
        `maxUnavailable` of 25% rounds down to 0 for up to three replicas.",
    silent: "with `Recreate`; when the claim or the Nodes are not in the input; for `ReadWriteOnce` with pods \
        that are tied to one node; when `matchLabelKeys` holds `pod-template-hash`.",
    bad: concat!(
        object!("v1", "PersistentVolumeClaim", "data", "accessModes: [ReadWriteOnce]"),
        workload!(
            "apps/v1",
            "Deployment",
            "web",
            ["volumes: [{name: data, persistentVolumeClaim: {claimName: data}}]"]
        )
    ),
    good: concat!(
        object!("v1", "PersistentVolumeClaim", "data", "accessModes: [ReadWriteOnce]"),
        workload!(
            "apps/v1",
            "Deployment",
            "web",
            ["volumes: [{name: data, persistentVolumeClaim: {claimName: data}}]"],
            "strategy: {type: Recreate}"
        )
    ),
    check: Check::Workload(check),
};

const HOSTNAME: &str = "kubernetes.io/hostname";

fn check(scope: &Scope, workload: &Workload) -> Verdict {
    let spec = workload.brief_template().get("spec");
    if workload.kind() != Kind::Deployment
        || (workload.claim_names().next().is_none() && self_repelling(workload).next().is_none())
    {
        return Verdict::Clear;
    }
    let floor = scope.namespace.sizes(workload).floor;
    let strategy = workload.strategy(floor);
    if floor == 0 || strategy.method != Method::Rolling || strategy.unavailable > 0 {
        return Verdict::Clear;
    }
    let Some(obstacle) = exclusive_claim(scope, workload)
        .or_else(|| self_repelling(workload).find_map(|key| crowded(scope, spec, key, floor)))
    else {
        return if workload.claim_names().any(|name| scope.namespace.claim(name).is_none()) {
            Verdict::NotChecked("a claim that it mounts is not in the input")
        } else if self_repelling(workload).next().is_some() && scope.cluster.shared.nodes.is_empty() {
            Verdict::NotChecked("whether its anti-affinity leaves a node needs Nodes in the input")
        } else {
            Verdict::Clear
        };
    };
    let (rolling, path) = workload.rolling_update();
    let numbers = [("maxSurge", Value::from(0)), ("maxUnavailable", Value::from(1))];
    let edits = match rolling {
        Value::Null => vec![Edit::Set { at: Place::dotted(path), value: Value::from_iter(numbers) }],
        _ => numbers.map(|(key, value)| Edit::Set { at: Place::dotted(&format!("{path}.{key}")), value }).into(),
    };
    let remedy = Remedy::new("set `maxSurge: 0` and `maxUnavailable: 1`", &workload.meta, edits);
    let message = format!("at {} no old pod may go before a new one is ready, but {obstacle}", count(floor, "replica"));
    Verdict::fires(Place::dotted("spec.strategy"), message, format!("{}, or use `Recreate`", remedy.title))
        .mended_by([remedy])
}

fn exclusive_claim(scope: &Scope, workload: &Workload) -> Option<String> {
    workload.claim_names().find_map(|name| {
        let modes = scope.namespace.claim(name)?.object.at("spec.accessModes").items();
        let only = |allowed: &[&str]| !modes.is_empty() && modes.iter().all(|mode| allowed.contains(&mode.str()));
        let user = if only(&["ReadWriteOncePod"]) { "pod" } else { "node" };
        (only(&["ReadWriteOnce", "ReadWriteOncePod"]) && (user == "pod" || !is_tied_to_one_node(scope, workload)))
            .then(|| format!("only one {user} can mount the claim {}", quoted(name)))
    })
}

fn is_tied_to_one_node(scope: &Scope, workload: &Workload) -> bool {
    let spec = workload.brief_template().get("spec");
    let names_one = |requirement: &Value| {
        [HOSTNAME, "metadata.name"].contains(&requirement.get("key").str())
            && requirement.get("operator").str() == "In"
            && requirement.get("values").items().len() == 1
    };
    let by_affinity = match spec.at("affinity.nodeAffinity").get(REQUIRED).get("nodeSelectorTerms").items() {
        [term] => term.get("matchExpressions").items().iter().chain(term.get("matchFields").items()).any(names_one),
        _ => false,
    };
    let fitting = scope.cluster.shared.nodes.iter().filter(|node| node.fits(spec));
    let by_label = spec.has("nodeSelector") && fitting.take(2).count() == 1;
    !spec.get("nodeName").str().is_empty()
        || by_label
        || spec.get("nodeSelector").has(HOSTNAME)
        || by_affinity
        || own_terms(workload, "podAffinity").any(|key| key == HOSTNAME)
}

fn self_repelling(workload: &Workload) -> impl Iterator<Item = &str> {
    own_terms(workload, "podAntiAffinity")
}

/// The topology keys of the required terms that select the workload's own pods, of whatever revision.
fn own_terms<'a>(workload: &'a Workload, affinity: &str) -> impl Iterator<Item = &'a str> + use<'a> {
    let lists = |term: &Value, key, item: &str| term.get(key).items().iter().any(|listed| listed.str() == item);
    let terms = workload.brief_template().at("spec.affinity").get(affinity).get(REQUIRED).items().iter();
    let own = terms.filter(move |term| {
        let in_own_namespace =
            term.get("namespaces").items().is_empty() || lists(term, "namespaces", &workload.meta.namespace);
        let selects = Selector::new(term.get("labelSelector"))
            .is_some_and(|selector| selector.matches(&workload.template_labels()));
        selects && in_own_namespace && !lists(term, "matchLabelKeys", TEMPLATE_HASH)
    });
    own.map(|term| term.get("topologyKey").str())
}

fn crowded(scope: &Scope, spec: &Value, key: &str, pods: i64) -> Option<String> {
    let mut domains = foldhash::HashSet::default();
    for node in &scope.cluster.shared.nodes {
        domains.extend(node.meta.labels.get(key).filter(|domain| !domains.contains(domain) && node.fits(spec)));
        if domains.len() as i64 > pods {
            return None;
        }
    }
    (!domains.is_empty()).then(|| {
        format!(
            "its anti-affinity needs one more value of {} than the {} that its nodes have",
            quoted(key),
            domains.len()
        )
    })
}
