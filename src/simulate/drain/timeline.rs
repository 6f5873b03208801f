//! A drain step by step, for those who ask. A timeline without room for steps does no work.

use serde::Serialize;

use crate::model::Pod;
use crate::value::Text;

/// One pass of kubectl over the pods that are left on a node.
#[derive(Clone, Debug, Default, Serialize)]
pub struct DrainStep {
    /// Empty for assumed pods, whose nodes are unknown.
    pub node: Text,
    /// How often kubectl has waited on this node before.
    pub round: usize,
    /// How many pods go in this step.
    pub evicted: i64,
    /// How many are refused, and will be asked for again.
    pub waiting: i64,
    /// How many stay for good.
    pub blocked: i64,
    /// The first of those pods.
    pub pods: Vec<PodInStep>,
}

/// What becomes of one pod in a step.
#[derive(Clone, Debug, Serialize)]
pub struct PodInStep {
    /// "namespace/name". A name that ends in `*` stands for a workload's assumed pods.
    pub pod: String,
    /// How many pods it stands for.
    pub count: i64,
    /// Whether it goes.
    pub fate: Fate,
    /// Why it does not.
    pub why: Option<String>,
}

/// Whether a pod goes in a step.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Fate {
    /// It goes.
    Evicted,
    /// It waits for a replacement to turn ready.
    Waiting,
    /// It stays for good.
    Blocked,
}

#[derive(Default)]
pub(super) struct Timeline {
    pub steps: Vec<DrainStep>,
    most: usize,
    /// How many steps there were, kept or not.
    begun: usize,
}

impl Timeline {
    const PODS_SHOWN: usize = 60;

    pub fn keeping(most: usize) -> Self {
        Self { most, ..Self::default() }
    }

    pub fn begin(&mut self, node: &str, round: usize) {
        self.begun += 1;
        if self.begun <= self.most {
            self.steps.push(DrainStep { node: node.into(), round, ..DrainStep::default() });
        }
    }

    pub fn note(&mut self, pod: &Pod, fate: Fate, why: impl FnOnce() -> Option<String>) {
        let Some(step) = self.current() else { return };
        *match fate {
            Fate::Evicted => &mut step.evicted,
            Fate::Waiting => &mut step.waiting,
            Fate::Blocked => &mut step.blocked,
        } += pod.count;
        if step.pods.len() < Self::PODS_SHOWN {
            step.pods.push(PodInStep { pod: pod.meta.path(), count: pod.count, fate, why: why() });
        }
    }

    /// The pods that wait in this step have nothing left to wait for.
    pub fn stall(&mut self) {
        let Some(step) = self.current() else { return };
        step.blocked += std::mem::take(&mut step.waiting);
        step.pods.iter_mut().filter(|pod| pod.fate == Fate::Waiting).for_each(|pod| pod.fate = Fate::Blocked);
    }

    fn current(&mut self) -> Option<&mut DrainStep> {
        self.steps.get_mut(self.begun.checked_sub(1)?)
    }
}

#[cfg(test)]
mod tests {
    use crate::{Cluster, File, Input, Nodes, PodMode, Settings, Timestamp, drain_in_steps};

    #[test]
    fn steps_show_who_goes_who_waits_and_who_stays() {
        let snapshot = Input::from_text(File::named("snapshot"), include_str!("../../../examples/snapshot.yaml"));
        let cluster = Cluster::new(snapshot, PodMode::Auto);
        let steps = |most| {
            let drain = drain_in_steps(&cluster, &Nodes::All, false, most, &Settings::default(), Timestamp::UNIX_EPOCH);
            let steps = drain.unwrap().steps.into_iter();
            steps
                .map(|step| format!("{} {}/{}/{}", step.node, step.evicted, step.waiting, step.blocked))
                .collect::<Vec<_>>()
        };
        let all = ["node-a 1/2/0", "node-a 1/1/0", "node-a 0/0/1", "node-b 1/1/0", "node-b 0/0/1", "node-c 2/0/0"];
        assert_eq!(steps(10), all);
        assert_eq!(steps(2), all[..2]);
    }
}
