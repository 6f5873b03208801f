//! The size of the workload behind a pod, as each kind of budget looks it up.

use crate::model::{Budget, Kind, Namespace, Reference, Workload};

#[derive(Clone, Copy, Debug)]
pub(crate) enum Scale<'a> {
    /// It has a `scale` subresource.
    Of(&'a Workload),
    /// It has none.
    Lacking,
    /// It is not in the input, or is another object of that name.
    Missing,
}

pub(crate) fn scale_of<'a>(namespace: &'a Namespace, budget: &Budget, owner: &Reference) -> Scale<'a> {
    let find = |owner: &Reference| match owner.present_kind() {
        // Only Kubernetes' own controller honours the old group.
        kind if kind != owner.kind && !budget.is_kruise() => namespace.workload(&Reference { kind, ..owner.clone() }),
        _ => namespace.workload(owner),
    };
    let subresource = namespace.shared().scale_subresource(owner);
    let Some(workload) = find(owner) else {
        let never_scales = matches!(owner.kind, Kind::DaemonSet | Kind::Job | Kind::Node)
            || subresource.is_some_and(|scale| scale.is_null());
        // Kruise's last resort finds an owner by its name alone, and takes it to have no scale.
        let lacks = if budget.is_kruise() {
            owner.kind == Kind::Node || namespace.namesake(owner).is_some()
        } else {
            never_scales
        };
        return if lacks { Scale::Lacking } else { Scale::Missing };
    };
    // Where Kubernetes asks the API server for a size, it asks in the version that the pod names, served or not.
    let is_served = owner.api_version == workload.kind().api_version();
    match (workload.kind(), workload.meta.controller()) {
        (Kind::ReplicaSet, Some(parent)) if parent.kind_name == "Deployment" => {
            match find(parent).filter(|parent| parent.kind() == Kind::Deployment) {
                Some(deployment) => Scale::Of(deployment),
                None if budget.is_kruise() || !is_served => Scale::Lacking,
                None => Scale::Of(workload),
            }
        }
        (Kind::Deployment, _) if !budget.is_kruise() && !is_served => Scale::Lacking,
        (Kind::Custom, _) => match subresource {
            Some(scale) if scale.is_null() => Scale::Lacking,
            None if workload.stated_replicas().is_none() => Scale::Missing,
            _ => Scale::Of(workload),
        },
        (kind, _) if kind.is_scalable() => Scale::Of(workload),
        _ => Scale::Lacking,
    }
}

/// What a workload's `scale` subresource reports.
pub(super) fn stated_size(namespace: &Namespace, workload: &Workload) -> i64 {
    let scale = namespace.shared().scale_subresource(&workload.meta.id);
    match scale.and_then(|scale| scale.get("specReplicasPath").as_str()) {
        Some(path) => workload.whole().at(path.trim_start_matches('.')).int32().unwrap_or(0),
        None => workload.replicas(),
    }
}
