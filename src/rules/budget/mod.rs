//! The rules about budgets of both kinds, and what they share.

pub(super) mod blocks_at_min_scale;
pub(super) mod blocks_eviction;
pub(super) mod exhausted;
pub(super) mod held_by_unready_pods;
pub(super) mod needs_scale;
pub(super) mod not_enforced;
pub(super) mod overlap;
pub(super) mod protects_nothing;
pub(super) mod selects_nothing;
pub(super) mod stalls_rollout;
pub(super) mod too_broad;
pub(super) mod without_limit;

use std::cell::OnceCell;

use super::{NO_LIVE_PODS, Scope, Verdict};
use crate::budget::{Coverage, Scale, Source, Tally};
use crate::field::{Field, Place};
use crate::model::{Amount, Budget, Kind, Limit, Operation};
use crate::rules::{Edit, Remedy};
use crate::words::listed;

pub(super) struct Case<'a> {
    scope: &'a Scope<'a>,
    budget: &'a Budget,
    coverage: Coverage<'a>,
    pub selects_nothing: bool,
    /// Another rule finds that it does not count what it should, so its room means nothing.
    miscounts: bool,
    tally: OnceCell<Tally<'a>>,
}

const NO_OWNERS: &str = "the owners of its pods are not in the input";
const NO_SOURCES: Verdict = Verdict::NotChecked("the pods that it selects are not in the input");

impl<'a> Case<'a> {
    pub fn new(scope: &'a Scope<'a>, budget: &'a Budget) -> Self {
        let coverage = Coverage::new(scope.namespace, budget);
        let mut case =
            Self { scope, budget, coverage, selects_nothing: false, miscounts: false, tally: OnceCell::new() };
        case.selects_nothing = selects_nothing::holds(&case);
        case.miscounts = case.selects_nothing
            || budget.limit.is_none()
            || needs_scale::holds(&case)
            || not_enforced::has_no_total(&case);
        case
    }

    fn sources(&self) -> &[Source<'a>] {
        &self.coverage.sources
    }

    fn guards(&self, operation: Operation) -> bool {
        self.scope.settings.gates.guards(self.budget, operation)
    }

    /// Whether a drain is up to it. Drains skip DaemonSets, and Jobs end by themselves.
    fn decides_drains(&self) -> bool {
        let is_transient =
            |source: &Source| [Kind::DaemonSet, Kind::Job, Kind::CronJob].into_iter().any(|kind| source.is_of(kind));
        let outlasts_a_drain = |source: &Source| source.sizes.ceiling > 0 && !is_transient(source);
        !self.miscounts
            && self.guards(Operation::Evict)
            && (self.sources().is_empty() || self.sources().iter().any(outlasts_a_drain))
    }

    /// Why its room cannot be told from the manifests, if it cannot.
    fn unknown_size(&self) -> Option<Verdict> {
        let namespace = self.scope.namespace;
        let lacking = |source: &Source| match source.workload {
            Some(workload)
                if workload.unreadable_size().is_some()
                    || namespace.autoscaler_of(workload).is_some_and(|scaler| !scaler.is_readable) =>
            {
                Some("the size of a workload is not a number")
            }
            Some(workload) if workload.kind() == Kind::DaemonSet && namespace.shared().nodes.is_empty() => {
                Some("it selects a DaemonSet, and no Nodes are in the input")
            }
            None if source.name().kind.is_scalable() && matches!(source.scale, Some(Scale::Missing)) => Some(NO_OWNERS),
            _ => None,
        };
        if self.sources().is_empty() {
            Some(NO_SOURCES)
        } else {
            self.sources().iter().find_map(lacking).map(Verdict::NotChecked)
        }
    }

    /// Its count of the live pods, or why there is none.
    fn live(&self) -> Result<&Tally<'a>, Verdict> {
        if !self.scope.namespace.is_live {
            return Err(NO_LIVE_PODS);
        }
        let tally = self.tally.get_or_init(|| Tally::trusting(self.scope.namespace, self.budget, self.scope.now));
        if tally.failure.is_some() { Err(Verdict::NotChecked(NO_OWNERS)) } else { Ok(tally) }
    }

    fn source_names(&self) -> String {
        let mut names: Vec<_> = self.sources().iter().map(Source::name).collect();
        names.dedup();
        listed(names)
    }

    fn at_limit(&self) -> Place {
        self.budget.limit.as_ref().map_or_else(|| Field::SPEC.place(), |limit| Field::SPEC.key(limit.key()).place())
    }

    fn at_scope(&self) -> Place {
        Field::SPEC.key(if self.budget.target.is_some() { "targetRef" } else { "selector" }).place()
    }

    fn with_limit(&self, limit: Limit) -> Remedy {
        let value = match limit.amount() {
            Amount::Count(count) => (*count).into(),
            other => other.to_string().as_str().into(),
        };
        let edit = match &self.budget.limit {
            Some(_) => Edit::Replace { at: self.at_limit(), key: limit.key().into(), value },
            None => Edit::Set { at: Field::SPEC.key(limit.key()).place(), value },
        };
        Remedy::new(format!("set {limit}"), &self.budget.meta, [edit])
    }

    fn one_at_a_time(&self) -> Remedy {
        self.with_limit(Limit::MaxUnavailable(Amount::Count(1)))
    }
}
