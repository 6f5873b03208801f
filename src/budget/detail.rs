//! One budget, pod by pod and size by size: what a picture of it is drawn from.

use jiff::Timestamp;
use serde::Serialize;

use super::report::report;
use super::{BudgetReport, Coverage, Guards, Ledger, Passage, Source, Tally};
use crate::model::{Cluster, Kind, Namespace, Operation, Pod, Sizes};
use crate::report::ObjectName;
use crate::settings::Settings;
use crate::value::Text;

/// One budget in detail, after some of its pods have been made unready.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct BudgetDetail {
    /// Its numbers.
    pub report: BudgetReport,
    /// How many pods it selects.
    pub selected: i64,
    /// How many of them are healthy, and needed.
    pub must_stay: i64,
    /// How many are healthy, and could go at once.
    pub may_go: i64,
    /// How many it does not count as healthy.
    pub unhealthy: i64,
    /// The first of its pods, one by one.
    pub pods: Vec<PodStanding>,
    /// The range of its workloads' summed sizes.
    pub sizes: Sizes,
    /// Its room at the first sizes of that range, at a few beyond a fixed size, and at the ceiling.
    pub room_by_size: Vec<RoomAtSize>,
}

/// One pod under a budget.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct PodStanding {
    /// Assumed pods are numbered.
    pub name: Text,
    /// Whether the budget counts it as healthy.
    pub healthy: bool,
    /// Whether it is healthy, and one of those that the budget has no room for.
    pub must_stay: bool,
    /// What an eviction of it alone would be answered: 201, or a refusal's status.
    pub eviction_code: u16,
    /// Why.
    pub eviction: String,
}

/// A budget's room at one size, with every pod healthy.
#[derive(Clone, Copy, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct RoomAtSize {
    /// The pods that it selects.
    pub pods: i64,
    /// The pods that may go.
    pub room: i64,
    /// Whether it refuses every eviction.
    pub blocks: bool,
    /// Whether its workloads can have this size.
    pub in_range: bool,
}

/// Describes one budget, if the cluster has it. `unready` names pods, as "namespace/name", that are taken to have failed.
pub fn budget_detail(
    cluster: &Cluster,
    budget: &ObjectName,
    unready: &[String],
    settings: &Settings,
    now: Timestamp,
) -> Option<BudgetDetail> {
    let namespace = cluster.namespace(&budget.namespace)?;
    let account = namespace.budgets.iter().position(|known| ObjectName::from(&known.meta) == *budget)?;
    WhatIf::new(namespace, settings, now, unready).detail(account)
}

struct WhatIf<'a> {
    namespace: &'a Namespace,
    ledger: Ledger<'a>,
    guards: Vec<Guards>,
    unready: Vec<&'a str>,
}

impl<'a> WhatIf<'a> {
    const PODS_SHOWN: usize = 60;
    const SIZES_SHOWN: i64 = 40;
    const SIZES_BEYOND: i64 = 6;

    fn new(namespace: &'a Namespace, settings: &Settings, now: Timestamp, unready: &'a [String]) -> Self {
        let unready =
            unready.iter().filter_map(|path| path.strip_prefix(namespace.name.as_str())?.strip_prefix('/')).collect();
        let (ledger, guards) = Ledger::of(namespace, settings.gates, now);
        let mut what_if = Self { namespace, ledger, guards, unready };
        for ((position, pod), guards) in
            namespace.pods().iter().zip(&what_if.guards).filter(|_| !what_if.unready.is_empty())
        {
            for failed in namespace
                .one_by_one(position)
                .take(Self::PODS_SHOWN)
                .filter(|single| what_if.unready.contains(&single.meta.name().as_str()))
            {
                what_if.ledger.arrive(guards, -i64::from(pod.ready && !failed.meta.deleting));
            }
        }
        what_if
    }

    fn detail(&self, index: usize) -> Option<BudgetDetail> {
        let account = self.ledger.accounts.get(index)?;
        let mut tally = Tally::trusting(self.namespace, account.budget, self.ledger.now);
        tally.status = account.status.clone();
        let selected = tally.pods.iter().map(|(_, pod)| pod.count).sum();
        // A budget that cannot be computed counts nothing, and lets nothing go.
        let (healthy, may_go) =
            if account.failure.is_some() { (selected, 0) } else { (tally.status.healthy, tally.status.allowed) };
        let mut must_stay = healthy - may_go;
        let singles = tally
            .pods
            .iter()
            .flat_map(|(position, _)| self.namespace.one_by_one(*position).map(move |pod| (*position, pod)));
        let pods = singles.take(Self::PODS_SHOWN).map(|(position, mut pod)| {
            pod.ready &= !self.unready.contains(&pod.meta.name().as_str());
            let healthy = pod.is_healthy_for(account.budget.kind());
            must_stay -= i64::from(healthy);
            let (eviction_code, eviction) = self.try_eviction(position, &pod);
            PodStanding {
                name: pod.meta.name().clone(),
                healthy,
                must_stay: healthy && must_stay >= 0,
                eviction_code,
                eviction,
            }
        });
        let pods = pods.collect();

        let coverage = Coverage::new(self.namespace, account.budget);
        let growth = coverage.growth();
        let shown = if growth == 0 { Self::SIZES_BEYOND } else { growth.min(Self::SIZES_SHOWN) };
        let extras = (0..=shown)
            .chain((growth > shown).then_some(growth))
            .filter(|_| coverage.sources.iter().any(Source::is_scalable));
        let room_by_size = extras.map(|extra| {
            let sum = coverage.grown_by(extra);
            RoomAtSize { pods: sum.healthy, room: sum.room(), blocks: sum.blocks(), in_range: extra <= growth }
        });
        Some(BudgetDetail {
            selected,
            must_stay: healthy - may_go,
            may_go,
            unhealthy: selected - healthy,
            pods,
            sizes: Sizes { floor: coverage.at_floor().healthy, ceiling: coverage.at_ceiling().healthy },
            room_by_size: room_by_size.filter(|_| account.failure.is_none()).collect(),
            report: report(self.namespace, account.budget, tally),
        })
    }

    fn try_eviction(&self, position: usize, pod: &Pod) -> (u16, String) {
        let (mut ledger, guards) = self.ledger.excerpt(&self.guards.get(position).cloned().unwrap_or_default());
        match ledger.request(Operation::Evict, pod, &guards) {
            Ok(Passage::Unguarded) => (201, "no budget guards its eviction".to_owned()),
            Ok(Passage::Unready) => (201, "it is not serving, so its going costs nothing".to_owned()),
            Ok(Passage::Spent) => {
                let guarding = ledger
                    .accounts
                    .iter()
                    .filter(|account| account.budget.kind() == Kind::PodDisruptionBudget || guards.linked.is_some());
                (
                    201,
                    format!(
                        "it may go, which leaves room for {} more",
                        guarding.map(|account| account.status.allowed).min().unwrap_or(0)
                    ),
                )
            }
            Err(refusal) => (ledger.code(&refusal), ledger.explain(&refusal)),
        }
    }
}
