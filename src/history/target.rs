//! `KIND/NAME`, as kubectl takes it.

use crate::model::{Cluster, Kind, Namespace, Unread, Workload};
use crate::simulate::rollout::ROLLING;
use crate::words::{listed, nearest, printable, quoted};

/// A workload that has revisions, as a user names it.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Target {
    /// `KIND/NAME`, with kubectl's short names and groups.
    pub path: String,
    /// Where to look; everywhere if it is not given.
    pub namespace: Option<String>,
}

/// Why a name does not lead to one workload.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum TargetError {
    /// It is not `KIND/NAME` with a kind that has revisions.
    #[error("{} is not KIND/NAME, where KIND is deployment, statefulset, daemonset or cloneset", quoted(.0))]
    Malformed(String),
    /// No workload has it.
    #[error("{} is not in the input{}", quoted(path), nearest.as_ref().map(|name| format!("; the nearest is {}", quoted(name))).unwrap_or_default())]
    NotFound {
        /// What was asked for.
        path: String,
        /// The name that is spelt most like it.
        nearest: Option<String>,
    },
    /// Several have it.
    #[error("{} could be {}", quoted(path), listed(candidates.iter().map(|candidate| printable(candidate))))]
    Ambiguous {
        /// What was asked for.
        path: String,
        /// Each, as it can be asked for.
        candidates: Vec<String>,
    },
    /// A cluster withheld what decides it.
    #[error(transparent)]
    Unread(#[from] Unread),
}

impl Target {
    fn of(workload: &Workload) -> Self {
        let kind = workload.kind();
        let path = format!("{}.{}/{}", kind.name().to_lowercase(), kind.group(), workload.meta.name());
        Self { path, namespace: Some(workload.meta.namespace.to_string()) }
    }

    pub(crate) fn kinds(&self) -> Vec<Kind> {
        let (word, _) = self.path.split_once('/').unwrap_or_default();
        ROLLING.into_iter().filter(|kind| kind.answers_to(word)).collect()
    }

    pub(super) fn find<'a>(&self, cluster: &'a Cluster) -> Result<(&'a Namespace, &'a Workload), TargetError> {
        let path = self.path.clone();
        let (kinds, (_, name)) = (self.kinds(), self.path.split_once('/').unwrap_or_default());
        if kinds.is_empty() || name.is_empty() {
            return Err(TargetError::Malformed(path));
        }
        let namespaces = cluster
            .namespaces
            .iter()
            .filter(|namespace| self.namespace.as_ref().is_none_or(|wanted| namespace.name == *wanted));
        let of_kind =
            namespaces.flat_map(|namespace| namespace.workloads.iter().map(move |workload| (namespace, &**workload)));
        let of_kind = of_kind.filter(|(_, workload)| kinds.contains(&workload.kind()));
        match of_kind.clone().filter(|(_, workload)| workload.meta.name() == name).collect::<Vec<_>>().as_slice() {
            [(namespace, workload)] => {
                cluster.require([workload.kind().revisions()])?;
                Ok((namespace, workload))
            }
            [] => {
                cluster.require(kinds.iter().copied())?;
                let nearest = nearest(name, of_kind.map(|(_, workload)| workload.meta.name().as_str()));
                Err(TargetError::NotFound { path, nearest: nearest.map(|(name, _)| name.to_owned()) })
            }
            several => {
                let asked = |(namespace, workload): &(&Namespace, &Workload)| {
                    format!("`{} -n {}`", Self::of(workload).path, namespace.name)
                };
                Err(TargetError::Ambiguous { path, candidates: several.iter().map(asked).collect() })
            }
        }
    }
}

/// Every workload that has a revision in the input.
pub fn targets(cluster: &Cluster) -> Vec<Target> {
    let with_history = |namespace: &Namespace| {
        let has_revisions = |workload: &Workload| {
            namespace.revisions_of(&workload.meta).next().is_some()
                || namespace.children(&workload.meta).next().is_some()
        };
        namespace
            .workloads
            .iter()
            .filter(|workload| ROLLING.contains(&workload.kind()) && has_revisions(workload))
            .map(|workload| Target::of(workload))
            .collect::<Vec<_>>()
    };
    cluster.namespaces.iter().flat_map(with_history).collect()
}
