//! Everything that was read, sorted into namespaces.

use std::cmp::Ordering;
use std::collections::BTreeSet;
use std::sync::{Arc, OnceLock};

use serde::Deserialize;

use super::{CustomWorkloads, Input, Kind, Namespace, Object, Phase, Population, Record, Reference, View};
use crate::parallel;
use crate::report::Finding;
use crate::value::Value;

/// Where pods and machines come from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum PodMode {
    /// Given, in a namespace where a Pod or Machine has a phase; assumed elsewhere.
    #[default]
    Auto,
    /// Only those in the input count.
    Given,
    /// Every replica exists and is healthy.
    Assumed,
}

/// The indexed model that every question is asked of.
#[derive(Debug)]
pub struct Cluster {
    /// Ordered by name.
    pub(crate) namespaces: Vec<Namespace>,
    pub(crate) shared: Arc<Shared>,
    /// Each object that a later definition replaced, with that definition.
    pub(crate) replaced: Vec<(Object, Object)>,
    pub(crate) mode: PodMode,
    pub(crate) read: usize,
    pub(crate) skipped: usize,
    /// See [`super::unread`].
    pub(crate) unread: BTreeSet<Kind>,
    /// See [`crate::assumed`].
    pub(crate) assumed: OnceLock<Population>,
    problems: Vec<Finding>,
}

/// What belongs to no namespace.
#[derive(Debug, Default)]
pub(crate) struct Shared {
    /// Ordered by name.
    pub nodes: Vec<Arc<Record>>,
    pub definitions: Vec<Arc<Record>>,
    pub kruise_configuration: Option<(Arc<Record>, CustomWorkloads)>,
}

impl Cluster {
    /// Indexes what was read. Where an object is defined twice, the last definition counts.
    pub fn new(input: Input, mode: PodMode) -> Self {
        Self::around(input, mode, None)
    }

    /// Like [`Self::new`], for namespaced objects that live among the nodes and definitions of another cluster.
    pub(crate) fn around(
        Input { mut objects, problems, read, skipped, unread }: Input,
        mode: PodMode,
        shared: Option<Arc<Shared>>,
    ) -> Self {
        // Pods that could not be read are not known to be absent.
        let mode = if mode == PodMode::Given && unread.contains(&Kind::Pod) { PodMode::Auto } else { mode };
        parallel::sort_by(&mut objects, order);
        let mut replaced = Vec::new();
        objects.dedup_by(|later, earlier| {
            let is_same = order(later, earlier).is_eq() && !later.name().is_empty();
            if is_same {
                let applied = later.laid_over(earlier);
                replaced.push((std::mem::replace(earlier, applied.clone()), applied));
            }
            is_same
        });

        let shared = shared.unwrap_or_else(|| Arc::new(Shared::among(&objects)));
        let mut namespaces: Vec<Namespace> = Vec::with_capacity(1);
        for object in objects.into_iter().filter(|object| object.kind().is_namespaced()) {
            if namespaces.last().is_none_or(|last| last.name != object.namespace()) {
                namespaces.push(Namespace::new(
                    object.meta().namespace.clone(),
                    shared.clone(),
                    mode == PodMode::Given,
                ));
            }
            if let Some(namespace) = namespaces.last_mut() {
                namespace.is_live |= mode == PodMode::Auto && object.has_phase();
                namespace.add(object);
            }
        }
        Self { namespaces, shared, replaced, mode, read, skipped, unread, assumed: OnceLock::new(), problems }
    }

    /// The documents that could not be read. Every answer lacks what they held.
    pub fn problems(&self) -> &[Finding] {
        &self.problems
    }

    /// Whether no Kubernetes object was read at all.
    pub fn is_empty(&self) -> bool {
        self.read == 0
    }

    /// Every object that counts, ordered by namespace.
    pub fn objects(&self) -> impl Iterator<Item = Object> {
        self.shared.objects().chain(self.namespaces.iter().flat_map(Namespace::objects))
    }

    /// The latest earlier definition of an object.
    pub(crate) fn replaced_by(&self, object: &Object) -> Option<&Object> {
        let end = self.replaced.partition_point(|(earlier, _)| order(earlier, object).is_le());
        self.replaced
            .get(end.checked_sub(1)?)
            .map(|(earlier, _)| earlier)
            .filter(|earlier| order(earlier, object).is_eq())
    }

    pub(crate) fn namespace(&self, name: &str) -> Option<&Namespace> {
        self.namespaces.get(self.namespaces.binary_search_by(|namespace| namespace.name.as_str().cmp(name)).ok()?)
    }
}

fn order(a: &Object, b: &Object) -> Ordering {
    let (a, b) = (a.meta(), b.meta());
    a.namespace.cmp(&b.namespace).then_with(|| a.id.key().cmp(&b.id.key()))
}

impl Shared {
    fn among(objects: &[Object]) -> Self {
        let mut shared = Self::default();
        for object in objects {
            match (&object.0, object.kind()) {
                (View::Record(node), Kind::Node) => shared.nodes.push(node.clone()),
                (View::Record(definition), Kind::CustomResourceDefinition) => {
                    shared.definitions.push(definition.clone())
                }
                (View::Record(map), Kind::ConfigMap) => {
                    shared.kruise_configuration = Some((map.clone(), CustomWorkloads::new(&map.object)))
                }
                _ => {}
            }
        }
        shared
    }

    pub fn objects(&self) -> impl Iterator<Item = Object> {
        let configuration = self.kruise_configuration.iter().map(|(map, _)| map);
        self.nodes.iter().chain(&self.definitions).chain(configuration).cloned().map(View::Record).map(Object)
    }

    pub fn custom_workloads(&self) -> Option<&CustomWorkloads> {
        self.kruise_configuration.as_ref().map(|(_, list)| list)
    }

    /// A custom kind's `scale` subresource, which is null if it has none. Nothing if its definition is unknown.
    pub fn scale_subresource(&self, of: &Reference) -> Option<&Value> {
        let definitions = (of.kind == Kind::Custom).then_some(&self.definitions)?;
        let mut specs = definitions.iter().map(|definition| definition.object.get("spec"));
        let spec =
            specs.find(|spec| spec.get("group").str() == of.group() && spec.at("names.kind").str() == of.kind_name)?;
        let versions = spec.get("versions").items();
        let named = versions.iter().find(|version| of.api_version.rsplit('/').next() == version.get("name").as_str());
        Some(named.or(versions.first())?.at("subresources.scale"))
    }
}

impl Object {
    fn has_phase(&self) -> bool {
        match &self.0 {
            View::Pod(pod) => pod.phase != Phase::Unstated,
            View::Record(record) => self.kind() == Kind::Machine && record.object.get("status").has("phase"),
            _ => false,
        }
    }

    /// Whether it is a manifest that changes a stored object, rather than a second definition.
    pub(crate) fn changes(&self, earlier: &Self) -> bool {
        let is_in_cluster = earlier.meta().origin.as_ref().is_some_and(|origin| origin.file.is_empty());
        is_in_cluster || earlier.meta().is_stored() && !self.meta().is_stored()
    }

    /// What this definition becomes when it follows `earlier`.
    fn laid_over(&self, earlier: &Self) -> Self {
        match (&self.0, &earlier.0) {
            (View::Workload(new), View::Workload(old)) if old.meta.is_stored() && !new.meta.is_stored() => {
                Self(View::Workload(Arc::new(new.applied_over(old))))
            }
            _ => self.clone(),
        }
    }
}
