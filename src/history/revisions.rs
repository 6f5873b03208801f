//! The revisions of a workload, from its ReplicaSets or ControllerRevisions.

use serde::Serialize;

use super::{Target, TargetError};
use crate::model::{Cluster, Kind, Meta, Namespace, Workload};
use crate::report::ObjectName;
use crate::simulate::rollout::{same_template, template_of_revision, template_of_set};
use crate::value::{Text, Value};

pub(super) const CHANGE_CAUSE: &str = "kubernetes.io/change-cause";

/// The answer of `leeway history`.
#[derive(Clone, Debug, Serialize)]
pub struct History {
    /// Whose it is.
    #[serde(flatten)]
    pub object: ObjectName,
    /// The oldest first.
    pub revisions: Vec<Revision>,
}

/// One template that a workload has had.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Revision {
    /// Its number.
    pub revision: i64,
    /// The object that holds it.
    pub name: Text,
    /// Whether the workload has this template now.
    pub current: bool,
    /// The images of its containers.
    pub images: Vec<Text>,
    /// Its `kubernetes.io/change-cause`.
    pub change_cause: Option<Text>,
    #[serde(skip)]
    pub(super) template: Value,
}

/// Lists the revisions of a workload.
pub fn history(cluster: &Cluster, target: &Target) -> Result<History, TargetError> {
    let (namespace, workload) = target.find(cluster)?;
    Ok(History { object: (&workload.meta).into(), revisions: revisions(namespace, workload) })
}

pub(super) fn revisions(namespace: &Namespace, workload: &Workload) -> Vec<Revision> {
    let revision = |number: Option<i64>, meta: &Meta, template: Value| {
        Some(Revision {
            revision: number?,
            name: meta.name().clone(),
            current: same_template(workload.kind(), &template, workload.template()),
            images: template
                .at("spec.containers")
                .items()
                .iter()
                .map(|container| container.get("image").text())
                .collect(),
            change_cause: meta.annotation(CHANGE_CAUSE).map(Text::from),
            template,
        })
    };
    let mut revisions: Vec<_> = if workload.kind() == Kind::Deployment {
        let number = |set: &Workload| set.meta.annotation("deployment.kubernetes.io/revision")?.parse().ok();
        namespace
            .children(&workload.meta)
            .filter_map(|set| revision(number(set), &set.meta, template_of_set(set)))
            .collect()
    } else {
        let records = namespace.revisions_of(&workload.meta);
        records
            .filter_map(|record| {
                revision(record.object.get("revision").int(), &record.meta, template_of_revision(record))
            })
            .collect()
    };
    revisions.sort_by_key(|revision| revision.revision);
    revisions
}
