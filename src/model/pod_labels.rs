//! The labels that a workload's pods get.

use super::{Kind, Labels, Workload};

/// Stands for a label value that only a cluster can know.
pub(crate) const UNKNOWN: &str = "*";
pub(crate) const TEMPLATE_HASH: &str = "pod-template-hash";
pub(crate) const POD_NAME: &str = "statefulset.kubernetes.io/pod-name";
const JOB_NAME: &str = "job-name";
pub(crate) const POD_INDEX: &str = "apps.kubernetes.io/pod-index";

impl Workload {
    /// The labels of its pods, before any spread patches them.
    pub fn pod_labels(&self) -> Labels {
        let added = self.kind().added_labels().iter().map(|key| {
            let value =
                if self.kind() == Kind::Job && key.ends_with(JOB_NAME) { self.meta.name().as_str() } else { UNKNOWN };
            ((*key).into(), value.into())
        });
        let written = self.template_labels();
        Labels(written.0.entries().iter().cloned().chain(added).collect())
    }
}

impl Kind {
    /// The keys of the labels that a workload's controller gives its pods.
    pub(crate) fn added_labels(self) -> &'static [&'static str] {
        match self {
            Self::Deployment => &[TEMPLATE_HASH],
            Self::CloneSet => &[TEMPLATE_HASH, "controller-revision-hash"],
            Self::DaemonSet => &["controller-revision-hash"],
            Self::StatefulSet | Self::AdvancedStatefulSet => &["controller-revision-hash", POD_NAME, POD_INDEX],
            Self::Job | Self::CronJob => {
                &[JOB_NAME, "batch.kubernetes.io/job-name", "batch.kubernetes.io/controller-uid"]
            }
            _ => &[],
        }
    }
}
