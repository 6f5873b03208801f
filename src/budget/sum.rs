//! The arithmetic of a budget, and its wording.

use std::fmt;

use crate::model::{Amount, Budget, Limit, Round};
use crate::words::count;

/// How many of a budget's pods must stay.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Sum<'a> {
    pub budget: &'a Budget,
    /// The number of pods that the limit is taken of.
    pub total: i64,
    pub healthy: i64,
    pub desired: i64,
}

impl<'a> Sum<'a> {
    /// Both kinds round both percentages up. A limit that cannot be read keeps every pod.
    pub fn new(budget: &'a Budget, total: i64, healthy: i64) -> Self {
        let desired = match &budget.limit {
            None => Some(0),
            Some(Limit::MinAvailable(amount)) => amount.of(total, Round::Up),
            Some(Limit::MaxUnavailable(amount)) => amount.of(total, Round::Up).map(|may_go| (total - may_go).max(0)),
        };
        Self { budget, total, healthy, desired: desired.unwrap_or(healthy) }
    }

    /// How many healthy pods may go.
    pub fn room(&self) -> i64 {
        // A PodDisruptionBudget that expects no pods takes itself to be out of date, and grants nothing.
        if self.total <= 0 && !self.budget.is_kruise() { 0 } else { (self.healthy - self.desired).max(0) }
    }

    /// Whether it would refuse a healthy pod. Kruise does not ask a budget that wants no pods.
    pub fn blocks(&self) -> bool {
        self.room() == 0 && !(self.budget.is_kruise() && self.desired == 0)
    }
}

/// "`minAvailable: 70%` of 3 pods rounds up to 3, so none can go".
impl fmt::Display for Sum<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let Self { budget, total, healthy, desired } = *self;
        let Some(limit) = &budget.limit else {
            return formatter.write_str("without a limit it expects no pods, so none can go");
        };
        let pods = count(total, "pod");
        let rounds = matches!(limit.amount(), Amount::Percent(percent) if percent.saturating_mul(total) % 100 != 0);
        match limit {
            _ if total <= 0 && budget.is_relative() => {
                write!(formatter, "{limit} finds no workload size to count against")?
            }
            Limit::MinAvailable(_) if rounds => write!(formatter, "{limit} of {pods} rounds up to {desired}")?,
            Limit::MinAvailable(Amount::Count(_)) if total < desired => {
                write!(formatter, "{limit} asks for more than the {pods} there can be")?
            }
            _ => write!(formatter, "{limit} of {pods} keeps {desired}")?,
        }
        if healthy != total {
            write!(formatter, " and {healthy} {} healthy", if healthy == 1 { "is" } else { "are" })?;
        }
        match self.room() {
            0 if !self.blocks() => formatter.write_str(", so any can go"),
            0 => formatter.write_str(", so none can go"),
            room => write!(formatter, ", so {room} can go"),
        }
    }
}
