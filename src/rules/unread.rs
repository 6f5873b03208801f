//! The kinds without which the hazards of an object cannot be told.

use crate::budget::selected;
use crate::model::{Cluster, Kind, Namespace, Object, Unread, View};

impl Cluster {
    /// Nodes, Machines and claims are not among these: rules know that any input may lack them. Nor are
    /// ScaledObjects, since KEDA keeps a HorizontalPodAutoscaler with the same range for each.
    pub(super) fn require_for_hazards(&self, namespace: &Namespace, object: &Object) -> Result<(), Unread> {
        match &object.0 {
            _ if self.unread.is_empty() => return Ok(()),
            // Any workload could be the one that it is meant for.
            View::Budget(budget) if selected(namespace, budget, &namespace.given).is_empty() => {
                self.require_owners(namespace, budget)?;
                self.require(Kind::all().filter(|kind| kind.is_workload()).chain([Kind::Pod, Kind::WorkloadSpread]))?;
            }
            View::Budget(budget) => self.require_owners(namespace, budget)?,
            View::Spread(spread) => self.require_for_split(namespace, spread)?,
            View::Workload(workload) if workload.kind().is_scalable() => {}
            _ => return Ok(()),
        }
        self.require([Kind::HorizontalPodAutoscaler])
    }
}
