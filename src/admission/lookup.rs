//! The objects that a verdict needs, and how a host supplies them.
//!
//! Look-ups are few and constant: a whole kind in one namespace, or one object by name. A host that keeps a watch
//! for each distinct query therefore keeps a bounded number.

use std::collections::BTreeMap;

use crate::model::{Cluster, Kind, Object, PodMode, masks};
use crate::words::{listed, printable};

/// Every kind that admission may list.
pub const LISTED: [Kind; 17] = [
    Kind::PodDisruptionBudget,
    Kind::PodUnavailableBudget,
    Kind::WorkloadSpread,
    Kind::Deployment,
    Kind::ReplicaSet,
    Kind::ReplicationController,
    Kind::StatefulSet,
    Kind::DaemonSet,
    Kind::Job,
    Kind::CronJob,
    Kind::CloneSet,
    Kind::AdvancedStatefulSet,
    Kind::HorizontalPodAutoscaler,
    Kind::ScaledObject,
    Kind::Pod,
    Kind::Machine,
    Kind::PersistentVolumeClaim,
];

/// Every kind that admission may get by name. The only ConfigMap is `kruise-system/kruise-configuration`.
pub const FETCHED: [Kind; 9] = [
    Kind::Deployment,
    Kind::ReplicaSet,
    Kind::ReplicationController,
    Kind::StatefulSet,
    Kind::Job,
    Kind::CloneSet,
    Kind::AdvancedStatefulSet,
    Kind::Pod,
    Kind::ConfigMap,
];

/// The dotted paths, outside `metadata`, that admission reads of a listed kind. None means all of it.
pub fn field_masks(kind: Kind) -> Vec<String> {
    let is_read = |path: &String| !(path.starts_with("metadata") || kind.is_workload() && path == "status");
    masks::of(kind).paths().into_iter().filter(is_read).collect()
}

/// A look-up that failed, and why. A kind whose CRD is absent is no failure: it has no objects.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct LookupError(pub String);

/// How a host supplies objects.
pub trait Lookup {
    /// The objects of a kind in a namespace. They need only the fields of [`field_masks`].
    fn list(&self, kind: Kind, namespace: &str) -> Result<Vec<Object>, LookupError>;

    /// One object with every field. That a Pod is missing must never be told from a cache, since kubectl takes
    /// that to mean that its eviction is done.
    fn get(&self, kind: Kind, namespace: &str, name: &str) -> Result<Option<Object>, LookupError>;

    /// Every object, for a host that has them all at hand. Then custom resources and Nodes count too.
    fn cluster(&self) -> Option<&Cluster> {
        None
    }
}

/// For a host without a cluster: every object is judged alone.
#[derive(Clone, Copy, Debug)]
pub struct Nothing;

impl Lookup for Nothing {
    fn list(&self, _: Kind, _: &str) -> Result<Vec<Object>, LookupError> {
        Err(LookupError("there is no access to a cluster".to_owned()))
    }

    fn get(&self, kind: Kind, namespace: &str, _: &str) -> Result<Option<Object>, LookupError> {
        self.list(kind, namespace).map(|_| None)
    }
}

/// Its objects are taken as all that exists.
impl Lookup for Cluster {
    fn list(&self, kind: Kind, namespace: &str) -> Result<Vec<Object>, LookupError> {
        Ok(self.namespace(namespace).map(|namespace| namespace.of_kind(kind)).unwrap_or_default())
    }

    fn get(&self, kind: Kind, namespace: &str, name: &str) -> Result<Option<Object>, LookupError> {
        let objects =
            if kind == Kind::ConfigMap { self.shared.objects().collect() } else { self.list(kind, namespace)? };
        Ok(objects.into_iter().find(|object| object.kind() == kind && object.name() == name))
    }

    fn cluster(&self) -> Option<&Cluster> {
        Some(self)
    }
}

/// Gathers the objects around one request, asking for nothing twice.
pub(super) struct Fetcher<'a> {
    lookup: &'a dyn Lookup,
    namespace: &'a str,
    listed: Vec<Kind>,
    /// Later objects replace earlier ones, so those that were fetched whole come last.
    from_lists: Vec<Object>,
    by_name: Vec<Object>,
    failed: BTreeMap<String, Vec<Kind>>,
}

impl<'a> Fetcher<'a> {
    pub fn new(lookup: &'a dyn Lookup, namespace: &'a str) -> Self {
        let from_lists =
            lookup.cluster().and_then(|cluster| cluster.list(Kind::Custom, namespace).ok()).unwrap_or_default();
        Self { lookup, namespace, listed: Vec::new(), from_lists, by_name: Vec::new(), failed: BTreeMap::new() }
    }

    pub fn list(&mut self, kinds: &[Kind]) {
        for &kind in kinds {
            debug_assert!(LISTED.contains(&kind));
            if !self.listed.contains(&kind) {
                self.listed.push(kind);
                let objects = self.lookup.list(kind, self.namespace);
                self.from_lists
                    .extend(objects.map_err(|error| fail(&mut self.failed, kind, error)).unwrap_or_default());
            }
        }
    }

    /// The outer option is nothing if the look-up failed.
    pub fn get(&mut self, kind: Kind, name: &str) -> Option<Option<Object>> {
        self.get_in(kind, self.namespace, name)
    }

    pub fn get_in(&mut self, kind: Kind, namespace: &str, name: &str) -> Option<Option<Object>> {
        let known = self.by_name.iter().find(|object| object.kind() == kind && object.name() == name);
        // A name goes into a URL, and nothing can have one that does not fit there.
        if known.is_some() || !FETCHED.contains(&kind) || !crate::validate::names::Name::DnsSubdomain.fits(name) {
            return Some(known.cloned());
        }
        let object =
            self.lookup.get(kind, namespace, name).map_err(|error| fail(&mut self.failed, kind, error)).ok()?;
        self.by_name.extend(object.clone());
        Some(object)
    }

    pub fn has_failed(&self) -> bool {
        !self.failed.is_empty()
    }

    /// What was gathered, with `subject` in place of its stored namesake, or with neither.
    pub fn cluster(&self, subject: &Object, version: Option<&Object>, mode: PodMode) -> Cluster {
        let others = self
            .from_lists
            .iter()
            .chain(&self.by_name)
            .filter(|other| other.meta().id.key() != subject.meta().id.key());
        Cluster::around(
            others.chain(version).cloned().collect(),
            mode,
            self.lookup.cluster().map(|cluster| cluster.shared.clone()),
        )
    }

    pub fn pod_mode(&self) -> PodMode {
        self.lookup.cluster().map_or(PodMode::Given, |cluster| cluster.mode)
    }

    /// What could not be read, one line for each cause.
    pub fn failures(&self) -> impl Iterator<Item = String> {
        self.failed.iter().map(|(cause, kinds)| {
            format!("not checked against {}: {}", listed(kinds.iter().map(|kind| kind.plural())), printable(cause))
        })
    }
}

fn fail(failed: &mut BTreeMap<String, Vec<Kind>>, kind: Kind, LookupError(cause): LookupError) {
    let kinds = failed.entry(cause.chars().take(200).collect()).or_default();
    kinds.extend(kinds.iter().all(|known| known.plural() != kind.plural()).then_some(kind));
}
