//! How a workload replaces its pods, with every default and percentage resolved.

use super::{Amount, Kind, Round, Workload};
use crate::value::Value;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Strategy {
    pub method: Method,
    pub surge: i64,
    pub unavailable: i64,
    /// How many pods are left as they are.
    pub partition: i64,
    pub paused: bool,
    pub in_place: InPlace,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Method {
    Rolling,
    Recreate,
    OnDelete,
}

/// Whether Kruise changes a pod's images without replacing it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum InPlace {
    Never,
    IfPossible,
    Only,
}

impl Workload {
    /// The mapping that holds its rolling update's numbers, and the path to it.
    pub fn rolling_update(&self) -> (&Value, &'static str) {
        let path = match self.kind() {
            Kind::Deployment => "spec.strategy.rollingUpdate",
            Kind::CloneSet if self.meta.id.api_version.ends_with("v1alpha1") => "spec.updateStrategy",
            _ => "spec.updateStrategy.rollingUpdate",
        };
        (self.spec.at(path.trim_start_matches("spec.")), path)
    }

    /// Its strategy at this size. Each controller rounds in its own way.
    pub fn strategy(&self, size: i64) -> Strategy {
        use Amount::{Count, Percent};
        let (rolling, _) = self.rolling_update();
        let amount = |key, default: Amount, round| {
            Amount::new(rolling.get(key)).unwrap_or(default).of(size, round).unwrap_or(0).max(0)
        };
        let (surge, unavailable) = match self.kind() {
            Kind::Deployment => {
                (amount("maxSurge", Percent(25), Round::Up), amount("maxUnavailable", Percent(25), Round::Down))
            }
            Kind::DaemonSet => (amount("maxSurge", Count(0), Round::Up), amount("maxUnavailable", Count(1), Round::Up)),
            Kind::CloneSet => {
                let surge = if rolling.get("paused").is_true() { 0 } else { amount("maxSurge", Count(0), Round::Up) };
                (surge, amount("maxUnavailable", Percent(20), if surge == 0 { Round::Up } else { Round::Down }))
            }
            Kind::AdvancedStatefulSet => (0, amount("maxUnavailable", Count(1), Round::Down)),
            // A StatefulSet's `maxUnavailable` is behind a feature gate that is off.
            _ => (0, 1),
        };
        let partition = match (amount("partition", Count(0), Round::Up), Amount::new(rolling.get("partition"))) {
            // Below 100%, a CloneSet always updates one pod.
            (all, Some(Percent(percent))) if all == size && size > 1 && percent != 100 => size - 1,
            (partition, _) => partition.min(size),
        };
        let name = self
            .spec
            .get(if self.kind() == Kind::Deployment { "strategy" } else { "updateStrategy" })
            .get("type")
            .str();
        let method = match name {
            "Recreate" if self.kind() == Kind::Deployment => Method::Recreate,
            "OnDelete" => Method::OnDelete,
            _ => Method::Rolling,
        };
        Strategy {
            method,
            surge,
            unavailable: if surge == 0 && self.kind() != Kind::CloneSet { unavailable.max(1) } else { unavailable },
            partition: if method == Method::Rolling { partition } else { 0 },
            paused: self.spec.get("paused").is_true() || rolling.get("paused").is_true(),
            in_place: match rolling.get("podUpdatePolicy").as_str().unwrap_or(name) {
                "InPlaceIfPossible" => InPlace::IfPossible,
                "InPlaceOnly" => InPlace::Only,
                _ => InPlace::Never,
            },
        }
    }
}
