//! The kinds that decide something.

/// A kind of object, whatever its version.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[expect(missing_docs, reason = "each variant is named after its kind")]
pub enum Kind {
    PodDisruptionBudget,
    PodUnavailableBudget,
    WorkloadSpread,
    ControlPlaneMachineSet,
    Deployment,
    ReplicaSet,
    ReplicationController,
    StatefulSet,
    DaemonSet,
    Job,
    CronJob,
    CloneSet,
    /// OpenKruise's StatefulSet.
    AdvancedStatefulSet,
    ControllerRevision,
    HorizontalPodAutoscaler,
    ScaledObject,
    Pod,
    Node,
    Machine,
    PersistentVolumeClaim,
    ConfigMap,
    CustomResourceDefinition,
    /// Any other custom resource. It may make pods.
    Custom,
    /// Any other of Kubernetes' own kinds.
    Irrelevant,
}

struct Row {
    kind: Kind,
    name: &'static str,
    group: &'static str,
    api_version: &'static str,
    plural: &'static str,
    short: &'static str,
    unread: &'static str,
}

#[expect(clippy::indexing_slicing, reason = "it runs in the compiler")]
const fn before_slash(text: &str) -> &str {
    let mut end = text.len() - 1;
    while end > 0 && text.as_bytes()[end] != b'/' {
        end -= 1;
    }
    text.split_at(end).0
}

macro_rules! rows {
    ($($kind:ident $name:literal $api_version:literal $plural:literal $short:literal;)*) => {
        &[$(Row {
            kind: Kind::$kind, name: $name, group: before_slash($api_version), api_version: $api_version, plural: $plural, short: $short,
            unread: concat!($plural, " in `", $api_version, "` could not be read"),
        }),*]
    };
}

/// In the order of the variants. The version is the one to ask a cluster for.
const ROWS: &[Row] = rows! {
    PodDisruptionBudget "PodDisruptionBudget" "policy/v1" "poddisruptionbudgets" "pdb";
    PodUnavailableBudget "PodUnavailableBudget" "policy.kruise.io/v1alpha1" "podunavailablebudgets" "pub";
    WorkloadSpread "WorkloadSpread" "apps.kruise.io/v1alpha1" "workloadspreads" "ws";
    ControlPlaneMachineSet "ControlPlaneMachineSet" "machine.openshift.io/v1" "controlplanemachinesets" "cpms";
    Deployment "Deployment" "apps/v1" "deployments" "deploy";
    ReplicaSet "ReplicaSet" "apps/v1" "replicasets" "rs";
    ReplicationController "ReplicationController" "v1" "replicationcontrollers" "rc";
    StatefulSet "StatefulSet" "apps/v1" "statefulsets" "sts";
    DaemonSet "DaemonSet" "apps/v1" "daemonsets" "ds";
    Job "Job" "batch/v1" "jobs" "job";
    CronJob "CronJob" "batch/v1" "cronjobs" "cj";
    CloneSet "CloneSet" "apps.kruise.io/v1alpha1" "clonesets" "clone";
    AdvancedStatefulSet "StatefulSet" "apps.kruise.io/v1beta1" "statefulsets" "asts";
    ControllerRevision "ControllerRevision" "apps/v1" "controllerrevisions" "controllerrevision";
    HorizontalPodAutoscaler "HorizontalPodAutoscaler" "autoscaling/v2" "horizontalpodautoscalers" "hpa";
    ScaledObject "ScaledObject" "keda.sh/v1alpha1" "scaledobjects" "so";
    Pod "Pod" "v1" "pods" "po";
    Node "Node" "v1" "nodes" "no";
    Machine "Machine" "machine.openshift.io/v1beta1" "machines" "ma";
    PersistentVolumeClaim "PersistentVolumeClaim" "v1" "persistentvolumeclaims" "pvc";
    ConfigMap "ConfigMap" "v1" "configmaps" "cm";
    CustomResourceDefinition "CustomResourceDefinition" "apiextensions.k8s.io/v1" "customresourcedefinitions" "crd";
};

/// The group of an `apiVersion`, empty for the core group; nothing if it has too many slashes.
pub(crate) fn group_of(api_version: &str) -> Option<&str> {
    match api_version.split_once(['/']) {
        Some((group, version)) => (!version.contains('/')).then_some(group),
        None => Some(""),
    }
}

impl Kind {
    /// The kinds that are validated.
    pub const SPECS: [Self; 4] =
        [Self::PodDisruptionBudget, Self::PodUnavailableBudget, Self::WorkloadSpread, Self::ControlPlaneMachineSet];

    pub(crate) const BUDGETS: [Self; 2] = [Self::PodDisruptionBudget, Self::PodUnavailableBudget];

    /// Every kind that has a name of its own.
    pub fn all() -> impl Iterator<Item = Self> {
        ROWS.iter().map(|row| row.kind)
    }

    /// The kind of an object with this `apiVersion` and `kind`.
    pub fn of(api_version: &str, name: &str) -> Self {
        group_of(api_version).map_or(Self::Custom, |group| Self::in_group(group, name))
    }

    /// The kind with this group and name.
    pub fn in_group(group: &str, name: &str) -> Self {
        match ROWS.iter().find(|row| row.name == name && row.group == group) {
            Some(row) => row.kind,
            None if group.contains('.') && !group.ends_with(".k8s.io") => Self::Custom,
            None => Self::Irrelevant,
        }
    }

    /// The first kind with this name, in whatever group.
    pub(crate) fn named(name: &str) -> Option<Self> {
        ROWS.iter().find(|row| row.name == name).map(|row| row.kind)
    }

    /// Whether kubectl would take `word` for this kind, as in `sts` or `statefulsets.apps.kruise.io`.
    pub fn answers_to(self, word: &str) -> bool {
        let Some(row) = self.row() else { return false };
        let (name, rest) = word.split_once('.').unwrap_or((word, ""));
        let after_version =
            rest.split_once('.').filter(|(version, _)| version.starts_with("v1")).map(|(_, group)| group);
        [row.name, row.plural, row.short].iter().any(|known| known.eq_ignore_ascii_case(name))
            && (rest.is_empty() || after_version.unwrap_or(rest) == self.group())
    }

    fn row(self) -> Option<&'static Row> {
        ROWS.get(self as usize)
    }

    /// As in an object's `kind`.
    pub fn name(self) -> &'static str {
        self.row().map_or("", |row| row.name)
    }

    /// The `apiVersion` to ask a cluster for.
    pub fn api_version(self) -> &'static str {
        self.row().map_or("", |row| row.api_version)
    }

    /// The `apiVersion` to prefer where a cluster serves it. Converting one of Kruise's budgets to v1alpha1 loses
    /// `ignoredPodSelector`, but Kruise 1.9 serves nothing else.
    pub fn fullest_api_version(self) -> &'static str {
        if self == Self::PodUnavailableBudget { "policy.kruise.io/v1beta1" } else { self.api_version() }
    }

    /// The API group.
    pub fn group(self) -> &'static str {
        self.row().map_or("", |row| row.group)
    }

    /// The resource, as in a URL or an RBAC rule.
    pub fn plural(self) -> &'static str {
        self.row().map_or("", |row| row.plural)
    }

    /// Whether its objects live in a namespace.
    pub fn is_namespaced(self) -> bool {
        !matches!(self, Self::Node | Self::CustomResourceDefinition)
    }

    /// Whether it makes pods from a template.
    pub fn is_workload(self) -> bool {
        self.is_scalable() || matches!(self, Self::DaemonSet | Self::Job | Self::CronJob)
    }

    /// Whether it has a `scale` subresource.
    pub fn is_scalable(self) -> bool {
        self.has_ordinals()
            || matches!(self, Self::Deployment | Self::ReplicaSet | Self::ReplicationController | Self::CloneSet)
    }

    /// Jobs and CronJobs end rather than settle.
    pub(crate) fn settles(self) -> bool {
        self.is_scalable() || self == Self::DaemonSet
    }

    /// The reason for whatever is not checked without it.
    pub(crate) fn unread(self) -> &'static str {
        self.row().map_or("a custom resource that makes pods could not be read", |row| row.unread)
    }

    /// The kind that keeps this one's earlier templates.
    pub(crate) fn revisions(self) -> Self {
        if self == Self::Deployment { Self::ReplicaSet } else { Self::ControllerRevision }
    }

    pub(crate) fn has_ordinals(self) -> bool {
        matches!(self, Self::StatefulSet | Self::AdvancedStatefulSet)
    }

    pub(crate) fn keeps_source(self) -> bool {
        self.is_workload()
            || Self::SPECS.contains(&self)
            || matches!(self, Self::HorizontalPodAutoscaler | Self::ScaledObject | Self::ControllerRevision)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_kind_finds_its_own_row() {
        assert!(Kind::all().all(|kind| Kind::of(kind.api_version(), kind.name()) == kind));
    }

    #[test]
    fn a_group_tells_the_two_statefulsets_apart() {
        let meant = |word| Kind::all().filter(|kind| kind.answers_to(word)).collect::<Vec<_>>();
        assert_eq!(meant("statefulset"), [Kind::StatefulSet, Kind::AdvancedStatefulSet]);
        assert_eq!(meant("StatefulSets.v1.apps"), [Kind::StatefulSet]);
        assert_eq!(meant("statefulset.apps.kruise.io"), [Kind::AdvancedStatefulSet]);
    }
}
