//! The objects of one namespace, and the ways to find them.

use std::collections::BTreeSet;
use std::sync::{Arc, OnceLock};

use super::{
    Autoscaler, Budget, Index, Kind, Member, Meta, Object, Pod, Population, Record, Reference, Shared, Sizes, Spread,
    View, Workload,
};
use crate::value::{Text, Value};

/// Every list is ordered by name, so that no answer depends on the order of the input.
#[derive(Debug, Default)]
pub(crate) struct Namespace {
    pub name: Text,
    shared: Option<Arc<Shared>>,
    /// Whether its pods and machines are the given ones, and not assumed.
    pub is_live: bool,
    pub given: Population,
    pub workloads: Vec<Arc<Workload>>,
    pub budgets: Vec<Arc<Budget>>,
    pub spreads: Vec<Arc<Spread>>,
    pub autoscalers: Vec<Arc<Autoscaler>>,
    pub revisions: Vec<Arc<Record>>,
    pub claims: Vec<Arc<Record>>,
    pub machine_sets: Vec<Arc<Record>>,
    pub machines: Vec<Arc<Record>>,
    /// These two are filled by [`crate::assumed`].
    pub assumed: OnceLock<Population>,
    pub singled_out: OnceLock<BTreeSet<(Text, i64)>>,
    by_relation: OnceLock<Relations>,
    workloads_by_name: OnceLock<Index>,
}

/// Who points at a workload, by that workload's name.
#[derive(Debug)]
struct Relations {
    workloads: Index,
    revisions: Index,
    spreads: Index,
    autoscalers: Index,
}

fn index_by<T>(objects: &[Arc<T>], name: impl Fn(&T) -> Option<&Reference>) -> Index {
    objects.iter().enumerate().filter_map(|(position, object)| Some((name(object)?.name.as_str(), position))).collect()
}

fn pointing_at<'a, T>(objects: &'a [Arc<T>], index: &'a Index, name: &'a str) -> impl Iterator<Item = &'a Arc<T>> {
    index.get(name).filter_map(|position| objects.get(position))
}

fn named<'a, T>(objects: &'a [Arc<T>], name: &str, meta: impl Fn(&T) -> &Meta) -> &'a [Arc<T>] {
    let (_, rest) = objects.split_at(objects.partition_point(|object| meta(object).name().as_str() < name));
    rest.split_at(rest.partition_point(|object| meta(object).name() == name)).0
}

impl Namespace {
    pub(super) fn new(name: Text, shared: Arc<Shared>, is_live: bool) -> Self {
        Self { name, shared: Some(shared), is_live, ..Self::default() }
    }

    pub fn shared(&self) -> &Shared {
        static NOTHING: Shared = Shared { nodes: Vec::new(), definitions: Vec::new(), kruise_configuration: None };
        self.shared.as_deref().unwrap_or(&NOTHING)
    }

    /// Objects must come in the order of their names.
    pub(super) fn add(&mut self, object: Object) {
        match object.0 {
            View::Pod(pod) => self.given.pods.push(pod),
            View::Workload(workload) => self.workloads.push(workload),
            View::Budget(budget) => self.budgets.push(budget),
            View::Spread(spread) => self.spreads.push(spread),
            View::Autoscaler(autoscaler) => self.autoscalers.push(autoscaler),
            View::Record(record) => match record.meta.kind() {
                Kind::ControllerRevision => self.revisions.push(record),
                Kind::PersistentVolumeClaim => self.claims.push(record),
                Kind::ControlPlaneMachineSet => self.machine_sets.push(record),
                Kind::Machine => self.machines.push(record),
                _ => {}
            },
        }
    }

    pub fn objects(&self) -> impl Iterator<Item = Object> {
        self.given.pods.iter().cloned().map(View::Pod).map(Object).chain(self.all_but_pods())
    }

    pub fn all_but_pods(&self) -> impl Iterator<Item = Object> {
        let records = [&self.revisions, &self.claims, &self.machine_sets, &self.machines].into_iter().flatten();
        (self.workloads.iter().cloned().map(View::Workload))
            .chain(self.budgets.iter().cloned().map(View::Budget))
            .chain(self.spreads.iter().cloned().map(View::Spread))
            .chain(self.autoscalers.iter().cloned().map(View::Autoscaler))
            .chain(records.cloned().map(View::Record))
            .map(Object)
    }

    pub fn of_kind(&self, kind: Kind) -> Vec<Object> {
        fn wrapped<T>(objects: &[Arc<T>], view: fn(Arc<T>) -> View, kind: Kind, meta: fn(&T) -> &Meta) -> Vec<Object> {
            objects.iter().filter(|object| meta(object).kind() == kind).cloned().map(view).map(Object).collect()
        }
        match kind {
            Kind::Pod => wrapped(&self.given.pods, View::Pod, kind, |pod| &pod.meta),
            Kind::PodDisruptionBudget | Kind::PodUnavailableBudget => {
                wrapped(&self.budgets, View::Budget, kind, |budget| &budget.meta)
            }
            Kind::WorkloadSpread => wrapped(&self.spreads, View::Spread, kind, |spread| &spread.meta),
            Kind::HorizontalPodAutoscaler | Kind::ScaledObject => {
                wrapped(&self.autoscalers, View::Autoscaler, kind, |scaler| &scaler.meta)
            }
            Kind::Machine => wrapped(&self.machines, View::Record, kind, |machine| &machine.meta),
            Kind::PersistentVolumeClaim => wrapped(&self.claims, View::Record, kind, |claim| &claim.meta),
            _ => wrapped(&self.workloads, View::Workload, kind, |workload| &workload.meta),
        }
    }

    fn relations(&self) -> &Relations {
        self.by_relation.get_or_init(|| Relations {
            workloads: index_by(&self.workloads, |workload| workload.meta.controller()),
            revisions: index_by(&self.revisions, |revision| revision.meta.controller()),
            spreads: index_by(&self.spreads, |spread| Some(&spread.target)),
            autoscalers: index_by(&self.autoscalers, |autoscaler| Some(&autoscaler.target)),
        })
    }

    pub fn workloads_named(&self, name: &str) -> &[Arc<Workload>] {
        if self.workloads.is_empty() {
            return &[];
        }
        // Each pod asks this, and halving the list would follow a pointer at every step.
        let index = self
            .workloads_by_name
            .get_or_init(|| self.workloads.iter().map(|workload| workload.meta.name().as_str()).zip(0..).collect());
        let is_named = |position: &usize| self.workloads.get(*position).is_some_and(|it| it.meta.name() == name);
        let mut positions = index.get(name).filter(is_named);
        positions.next().and_then(|first| self.workloads.get(first..=first + positions.count())).unwrap_or_default()
    }

    /// The workload with this group, kind and name, whatever its uid.
    pub fn namesake(&self, reference: &Reference) -> Option<&Arc<Workload>> {
        self.workloads_named(&reference.name).iter().find(|workload| workload.meta.id.key() == reference.key())
    }

    pub fn workload(&self, reference: &Reference) -> Option<&Arc<Workload>> {
        self.namesake(reference).filter(|workload| workload.meta.id.is(reference))
    }

    pub fn budget(&self, kind: Kind, name: &str) -> Option<&Arc<Budget>> {
        named(&self.budgets, name, |budget| &budget.meta).iter().find(|budget| budget.kind() == kind)
    }

    pub fn claim(&self, name: &str) -> Option<&Arc<Record>> {
        named(&self.claims, name, |claim| &claim.meta).first()
    }

    pub fn machine_objects(&self) -> Vec<Value> {
        self.machines.iter().map(|machine| machine.object.clone()).collect()
    }

    /// The ReplicaSets or Jobs that `owner` controls.
    pub fn children<'a>(&'a self, owner: &'a Meta) -> impl Iterator<Item = &'a Arc<Workload>> {
        pointing_at(&self.workloads, &self.relations().workloads, owner.name())
            .filter(|child| child.meta.is_controlled_by(owner))
    }

    pub fn revisions_of<'a>(&'a self, owner: &'a Meta) -> impl Iterator<Item = &'a Arc<Record>> {
        pointing_at(&self.revisions, &self.relations().revisions, owner.name())
            .filter(|revision| revision.meta.is_controlled_by(owner))
    }

    pub fn spreads_of<'a>(&'a self, target: &'a Reference) -> impl Iterator<Item = &'a Arc<Spread>> {
        pointing_at(&self.spreads, &self.relations().spreads, &target.name)
            .filter(|spread| spread.target.key() == target.key())
    }

    /// KEDA makes a HorizontalPodAutoscaler of its own, so a ScaledObject comes first.
    pub fn autoscaler_of<'a>(&'a self, workload: &'a Workload) -> Option<&'a Arc<Autoscaler>> {
        let scalers = pointing_at(&self.autoscalers, &self.relations().autoscalers, workload.meta.name());
        let scaler = scalers
            .filter(|scaler| scaler.scales(workload))
            .max_by_key(|scaler| scaler.meta.kind() == Kind::ScaledObject)?;
        // `replicas: 0` switches a HorizontalPodAutoscaler off, but is where KEDA rests.
        (scaler.meta.kind() == Kind::ScaledObject || workload.replicas() > 0).then_some(scaler)
    }

    pub fn sizes(&self, workload: &Workload) -> Sizes {
        match self.autoscaler_of(workload) {
            Some(autoscaler) => autoscaler.sizes,
            None => Sizes::fixed(workload.replicas()),
        }
    }

    /// The size that a workload is assumed to have: the stated one, within its autoscaler's range.
    pub fn resting_size(&self, workload: &Workload) -> i64 {
        match workload.kind() {
            Kind::DaemonSet => self.daemon_nodes(workload, true).map_or(1, |nodes| nodes.count() as i64),
            _ if workload.replicas() == 0 => 0,
            _ => {
                let Sizes { floor, ceiling } = self.sizes(workload);
                workload.replicas().clamp(floor, ceiling)
            }
        }
    }

    /// The nodes on which a DaemonSet puts a pod or, unless `placing`, leaves one. Nothing if the input has no Nodes.
    pub fn daemon_nodes<'a>(
        &'a self,
        set: &Workload,
        placing: bool,
    ) -> Option<impl Iterator<Item = &'a Text> + use<'a>> {
        let nodes = Some(&self.shared().nodes).filter(|nodes| !nodes.is_empty())?;
        let spec = set.brief_template().get("spec").clone();
        let fitting = nodes.iter().filter(move |node| {
            // The controller lets its pods tolerate the taints that mark a node's condition, a cordon among them.
            let taints = node.object.at("spec.taints").items().iter();
            let taints = taints.filter(|taint| !taint.get("key").str().starts_with("node.kubernetes.io/"));
            let taints = taints.filter(|taint| placing || taint.get("effect").str() == "NoExecute").cloned().collect();
            crate::pod::fits(&spec, node.meta.name(), &node.meta.labels.0, &taints)
        });
        Some(fitting.map(|node| node.meta.name()))
    }

    /// The workload at the top of a pod's chain of controllers, as far as the input has it.
    pub fn workload_of(&self, pod: &Pod) -> Option<&Arc<Workload>> {
        let controller = pod.meta.controller()?;
        match self.workload(controller) {
            Some(workload) => self.parent(workload).or(Some(workload)).filter(|top| top.kind().is_workload()),
            // Snapshots often leave ReplicaSets out, but their names lead to their Deployments.
            None if controller.kind == Kind::ReplicaSet => {
                let (name, _hash) = controller.name.rsplit_once('-')?;
                self.workloads_named(name).iter().find(|workload| workload.kind() == Kind::Deployment)
            }
            None => None,
        }
    }

    /// The pods for which [`Self::workload_of`] is this workload.
    pub fn pods_of<'a>(&'a self, workload: &'a Workload, population: &'a Population) -> Vec<Member<'a>> {
        let owners = self.children(&workload.meta).map(|child| &child.meta.id).chain([&workload.meta.id]);
        let mut pods: Vec<_> = owners.flat_map(|owner| population.owned_by(owner)).collect();
        if let Some(selector) = workload.selector().filter(|_| pods.is_empty()) {
            pods = population.matching(&selector);
        }
        pods.retain(|(_, pod)| self.workload_of(pod).is_some_and(|top| top.meta.id.key() == workload.meta.id.key()));
        pods
    }

    /// The Deployment or CronJob that a workload works for.
    pub fn parent(&self, workload: &Workload) -> Option<&Arc<Workload>> {
        self.workload(workload.meta.controller()?)
            .filter(|parent| matches!(parent.kind(), Kind::Deployment | Kind::CronJob))
    }

    /// The workloads that make pods on their own account.
    pub fn top_workloads(&self) -> impl Iterator<Item = &Arc<Workload>> {
        self.workloads.iter().filter(|workload| workload.kind().is_workload() && self.parent(workload).is_none())
    }
}
