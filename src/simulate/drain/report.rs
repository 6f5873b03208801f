//! The answer of `leeway drain`: what blocks, grouped by cause, and how low each workload goes.

use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use serde::Serialize;

use super::timeline::{DrainStep, Timeline};
use super::world::{PodId, Site, World};
use crate::budget::{Account, Coverage, Failure, Refusal, selected};
use crate::model::{Phase, Pod, Workload};
use crate::report::ObjectName;
use crate::value::Text;
use crate::words::{count, listed, quoted};

/// How a drain goes.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Drain {
    /// Whether every pod leaves.
    pub completes: bool,
    /// How many nodes are drained.
    pub nodes: usize,
    /// How often kubectl has to wait for a replacement before it can go on.
    pub rounds: usize,
    /// The pods that stay.
    pub blocked: Vec<BlockedPod>,
    /// Why they stay, the widest cause first.
    pub causes: Vec<Cause>,
    /// Each workload that loses a ready pod, the hardest hit first.
    pub workloads: Vec<LowPoint>,
    /// What the answer rests on.
    pub assumptions: Vec<String>,
    /// What kubectl does, as far as it was asked for.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub steps: Vec<DrainStep>,
}

/// A pod that stays on its node.
#[derive(Clone, Debug, Serialize)]
pub struct BlockedPod {
    /// "namespace/name". A name that ends in `*` stands for a workload's assumed pods.
    pub pod: String,
    /// Empty for assumed pods.
    pub node: Text,
    /// The `why` of its cause.
    pub why: Text,
}

/// One reason for which pods stay.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Cause {
    /// The namespace of its budgets; empty where no budget is the cause.
    pub namespace: Text,
    /// The budgets that refuse.
    pub budgets: Vec<ObjectName>,
    /// The reason, with its sum.
    pub why: Text,
    /// What kubectl does about it.
    pub kubectl: Kubectl,
    /// The first of the unhealthy pods that use up the budget's room.
    pub holding_room: Vec<Text>,
    /// The smallest change that frees the pods.
    pub remedy: String,
    /// How many pods it blocks.
    pub pods: i64,
    /// On how many nodes.
    pub nodes: usize,
    /// The first of those pods.
    pub examples: Vec<String>,
}

/// What kubectl does about a pod that cannot be evicted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Kubectl {
    /// It retries until it times out.
    Hangs,
    /// It reports an error at once.
    Fails,
}

/// How low a workload goes.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct LowPoint {
    /// Which workload.
    #[serde(flatten)]
    pub object: ObjectName,
    /// Its ready pods before the drain.
    pub ready: i64,
    /// Its fewest ready pods during it.
    pub fewest_ready: i64,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Obstacle {
    Refused(Refusal),
    Bare,
    BesideBare,
}

impl Obstacle {
    pub fn explain(&self, world: &World, id: PodId) -> Option<String> {
        world.sites.get(id.site).map(|site| self.at(site))
    }

    fn at(&self, site: &Site) -> String {
        match self {
            Self::Refused(refusal) => site.ledger.explain(refusal),
            Self::Bare => "no controller would replace it, so kubectl refuses its node".to_owned(),
            Self::BesideBare => "it shares its node with a pod that no controller would replace".to_owned(),
        }
    }
}

#[derive(Default)]
pub(super) struct Reporter {
    pub timeline: Timeline,
    pub nodes: usize,
    pub rounds: usize,
    /// Groups of assumed pods that were left out, since their nodes are unknown.
    pub unplaced: usize,
    blocked: Vec<BlockedPod>,
    causes: Vec<(Cause, HashSet<Text>)>,
    /// By site, obstacle and the pod's readiness.
    known: HashMap<(usize, Obstacle, bool), usize>,
}

const EXAMPLES: usize = 5;

impl Reporter {
    pub fn new(timeline: Timeline) -> Self {
        Self { timeline, ..Self::default() }
    }

    pub fn block(&mut self, world: &World, PodId { pod, site, .. }: PodId, obstacle: Obstacle) {
        let Some(place) = world.sites.get(site) else { return };
        let key =
            if matches!(obstacle, Obstacle::Refused(_)) { (site, obstacle, pod.ready) } else { (0, obstacle, true) };
        let index = *self.known.entry(key).or_insert_with_key(|(_, obstacle, _)| {
            self.causes.push((cause(place, pod, obstacle), HashSet::default()));
            self.causes.len() - 1
        });
        let Some((cause, nodes)) = self.causes.get_mut(index) else { return };
        cause.pods += pod.count;
        cause.examples.extend((cause.examples.len() < EXAMPLES).then(|| pod.meta.path()));
        cause.nodes += usize::from(!pod.node.is_empty() && nodes.insert(pod.node.clone()));
        self.blocked.push(BlockedPod { pod: pod.meta.path(), node: pod.node.clone(), why: cause.why.clone() });
    }

    pub fn completes(&self) -> bool {
        self.blocked.is_empty()
    }

    pub fn finish(self, world: &World) -> Drain {
        let completes = self.completes();
        let mut causes: Vec<_> = self.causes.into_iter().map(|(cause, _)| cause).collect();
        causes.sort_by_key(|cause| std::cmp::Reverse(cause.pods));
        let hit = world.owners.iter().filter(|owner| owner.fewest_ready < owner.ready_at_first).map(|owner| LowPoint {
            object: ObjectName {
                kind: owner.id.kind_name.clone(),
                namespace: owner.namespace.name.clone(),
                name: owner.id.name.clone(),
            },
            ready: owner.ready_at_first,
            fewest_ready: owner.fewest_ready,
        });
        let mut workloads: Vec<_> = hit.collect();
        workloads.sort_by_key(|low| (low.fewest_ready * 1000 / low.ready.max(1), -low.ready));

        let mut assumptions =
            vec!["each replacement finds a node and turns ready; pods that are unready now stay so".to_owned()];
        if self.unplaced > 0 {
            assumptions.push(format!(
                "{} with no pods in the input have none on these nodes",
                count(self.unplaced, "workload")
            ));
        } else if world.pods().any(|(_, pod)| pod.assumed && pod.count > 0) {
            assumptions.push(
                "workloads with no pods in the input have every replica healthy, each on a node of its own".to_owned(),
            );
        }
        if world.sites.iter().all(|site| site.namespace.budgets.is_empty()) {
            assumptions.insert(0, "no budget guards any pod, since the input has none".to_owned());
        }
        assumptions.extend(left_out(world));
        Drain {
            completes,
            nodes: self.nodes,
            rounds: self.rounds,
            blocked: self.blocked,
            causes,
            workloads,
            assumptions,
            steps: self.timeline.steps,
        }
    }
}

/// What the input names but has no pods for, and so had no part in the drain.
fn left_out(world: &World) -> impl Iterator<Item = String> {
    let (mut workloads, mut budgets) = (Vec::new(), Vec::new());
    for Site { namespace, ledger, .. } in &world.sites {
        let lacks_pods = |workload: &&Arc<Workload>| {
            workload.kind().is_scalable()
                && workload.replicas() > 0
                && namespace.pods_of(workload, &namespace.given).is_empty()
        };
        // A stored workload without pods has none. A manifest's may merely be missing from the input.
        let manifests = namespace
            .workloads
            .iter()
            .filter(|workload| namespace.is_live && !workload.meta.is_stored() && namespace.parent(workload).is_none());
        workloads.extend(manifests.filter(lacks_pods).map(|workload| ObjectName::from(&workload.meta)));
        let is_idle = |account: &&Account| {
            account.status.healthy == 0 && selected(namespace, account.budget, namespace.pods()).is_empty()
        };
        budgets.extend(ledger.accounts.iter().filter(is_idle).map(|account| ObjectName::from(&account.budget.meta)));
    }
    let workloads = (!workloads.is_empty())
        .then(|| format!("there are no pods of {}; `--pods assumed` plays every replica", listed(workloads)));
    workloads.into_iter().chain(
        (!budgets.is_empty()).then(|| format!("no pod is selected by {}, since none in the input is", listed(budgets))),
    )
}

fn cause(site: &Site, pod: &Pod, obstacle: &Obstacle) -> Cause {
    let without_budget = Cause {
        namespace: Text::new(),
        budgets: Vec::new(),
        why: obstacle.at(site).into(),
        kubectl: Kubectl::Fails,
        holding_room: Vec::new(),
        remedy: "delete the pods that have no controller, or drain with `--force` and lose them".to_owned(),
        pods: 0,
        nodes: 0,
        examples: Vec::new(),
    };
    let Obstacle::Refused(refusal) = obstacle else { return without_budget };
    let account = site.ledger.behind(refusal).next().filter(|_| !matches!(refusal, Refusal::Overlap(_)));
    let holders = account.map(|account| holding_room(site, account)).unwrap_or_default();
    Cause {
        namespace: site.namespace.name.clone(),
        budgets: site.ledger.behind(refusal).map(|account| (&account.budget.meta).into()).collect(),
        kubectl: if site.ledger.code(refusal) == 429 { Kubectl::Hangs } else { Kubectl::Fails },
        remedy: account.map_or_else(
            || "delete all but one of them, or narrow their selectors".to_owned(),
            |account| remedy(site, account, pod, &holders),
        ),
        holding_room: holders.into_iter().take(EXAMPLES).collect(),
        ..without_budget
    }
}

fn holding_room(site: &Site, account: &Account) -> Vec<Text> {
    let pods = selected(site.namespace, account.budget, site.namespace.pods()).into_iter();
    pods.filter(|(_, pod)| pod.count > 0 && pod.phase != Phase::Finished && !pod.is_healthy_for(account.budget.kind()))
        .map(|(_, pod)| pod.meta.name().clone())
        .collect()
}

fn remedy(site: &Site, Account { budget, status, failure, .. }: &Account, pod: &Pod, holders: &[Text]) -> String {
    let coverage = Coverage::new(site.namespace, budget);
    let blocks_when_healthy = coverage.at_present().blocks();
    match (failure, budget.meta.controller()) {
        (Some(Failure::OwnerMissing(owner)), _) => format!("add {owner} to the input; if it is gone, delete its pods"),
        (Some(Failure::NoScale(owner)), _) => {
            format!("narrow the selector to leave out the pods of {owner}, or use an integer `minAvailable`")
        }
        (Some(Failure::Malformed(_)), _) => "write a count or a percentage".to_owned(),
        _ if !pod.ready && !budget.is_kruise() => "set `unhealthyPodEvictionPolicy: AlwaysAllow`".to_owned(),
        (_, Some(owner)) if blocks_when_healthy => {
            format!("wait for {owner}, which manages this budget and may move the pod once its node is cordoned")
        }
        _ if blocks_when_healthy => coverage.how_to_make_room(),
        _ if !holders.is_empty() => format!("repair or delete {}", listed(holders.iter().map(|name| quoted(name)))),
        _ if budget.is_kruise() => {
            "drain again once the replacements are ready: kubectl does not retry Kruise's refusal".to_owned()
        }
        _ if coverage.sources.iter().filter_map(|source| source.workload).any(|it| !it.meta.is_stored()) => {
            "wait for the pods that the manifest adds; `--pods assumed` plays every replica".to_owned()
        }
        _ if status.healthy <= 1 => "bring back the missing pods".to_owned(),
        _ => format!("bring back the missing pods, or let the budget keep at most {}", status.healthy - 1),
    }
}
