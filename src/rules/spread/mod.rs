//! The rules about WorkloadSpreads, and what they share.

pub(super) mod cap_misread;
pub(super) mod capacity_short;
pub(super) mod filter_selects_nothing;
pub(super) mod patch_breaks_pod;
pub(super) mod subset_unschedulable;
pub(super) mod subset_unused;
pub(super) mod target_missing;

use super::{Scope, Verdict};
use crate::field::{Field, Place};
use crate::model::{Spread, Workload};
use crate::spread;

pub(super) struct Case<'a> {
    scope: &'a Scope<'a>,
    spread: &'a Spread,
    target: Option<&'a Workload>,
    /// Another rule finds that it spreads no pod as written, so its split means nothing.
    is_broken: bool,
}

const NO_TARGET: Verdict = Verdict::NotChecked("its target is not in the input");

impl<'a> Case<'a> {
    pub fn new(scope: &'a Scope<'a>, spread: &'a Spread) -> Self {
        let target = scope.namespace.namesake(&spread.target).map(|target| &**target);
        let case = Self { scope, spread, target, is_broken: false };
        Self {
            is_broken: target_missing::holds(&case)
                || cap_misread::holds(&case)
                || filter_selects_nothing::holds(&case),
            ..case
        }
    }

    fn ceiling(&self, target: &Workload) -> i64 {
        self.scope.namespace.sizes(target).ceiling
    }

    /// The pods in each subset when the target is at its largest.
    fn at_ceiling(&self, target: &Workload) -> Vec<i64> {
        spread::split(self.scope.namespace, self.spread, target, self.ceiling(target)).subsets
    }
}

fn at_subset(index: usize, key: &str) -> Place {
    Field::SPEC.key("subsets").index(index).key(key).place()
}
