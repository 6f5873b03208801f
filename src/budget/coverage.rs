//! What a budget selects, seen from the manifests: its room at every size that its workloads can have.

use std::sync::Arc;

use foldhash::HashSet;

use super::owners::stated_size;
use super::{Scale, Sum, scale_of, selected};
use crate::model::{Budget, Kind, Limit, Member, Namespace, Pod, Sizes, Workload};
use crate::search;

pub(crate) struct Coverage<'a> {
    pub namespace: &'a Namespace,
    pub budget: &'a Budget,
    pub sources: Vec<Source<'a>>,
    /// What the owners of pods that have no workload here add to the total.
    other_total: i64,
}

/// A workload whose pods are selected, or a selected pod that has none in the input.
#[derive(Clone, Copy)]
pub(crate) struct Source<'a> {
    /// One of the selected pods.
    pub pod: &'a Pod,
    pub workload: Option<&'a Arc<Workload>>,
    pub sizes: Sizes,
    /// Nothing for a pod without a controller.
    pub scale: Option<Scale<'a>>,
    /// Whether only some of the workload's pods are selected.
    partial: bool,
}

impl Source<'_> {
    pub fn is_scalable(&self) -> bool {
        self.workload.is_some_and(|workload| workload.kind().is_scalable())
    }

    pub fn lacks_scale(&self) -> bool {
        matches!(self.scale, Some(Scale::Lacking)) || self.is_of(Kind::Job) || self.is_of(Kind::DaemonSet)
    }

    pub fn is_of(&self, kind: Kind) -> bool {
        self.pod.meta.controller().is_some_and(|owner| owner.kind == kind)
    }

    /// Its workload or owner, or the pod itself.
    pub fn name(&self) -> &crate::model::Reference {
        self.pod.meta.controller().unwrap_or(&self.pod.meta.id)
    }
}

fn sizes(namespace: &Namespace, workload: &Workload) -> Sizes {
    match workload.kind() {
        Kind::DaemonSet => Sizes::fixed(namespace.resting_size(workload)),
        // A Job that has finished, or a CronJob between runs, adds no healthy pod.
        Kind::Job | Kind::CronJob if namespace.is_live => Sizes::fixed(
            namespace.pods_of(workload, &namespace.given).iter().filter(|(_, pod)| pod.is_active()).count() as i64,
        ),
        _ => namespace.sizes(workload),
    }
}

impl<'a> Coverage<'a> {
    pub fn new(namespace: &'a Namespace, budget: &'a Budget) -> Self {
        let mut coverage = Self { namespace, budget, sources: Vec::new(), other_total: 0 };
        let mut seen = HashSet::default();
        let mut pods = selected(namespace, budget, namespace.assumed());
        // Some labels, such as a database's role, are on live pods alone. Each such pod is then a source by itself.
        let is_by_template = !(pods.is_empty() && namespace.is_live);
        if !is_by_template {
            pods = selected(namespace, budget, &namespace.given);
        }
        for (_, pod) in &pods {
            let scale = pod.meta.controller().map(|owner| scale_of(namespace, budget, owner));
            let owner =
                if let Some(Scale::Of(workload)) = scale { Some(&workload.meta.id) } else { pod.meta.controller() };
            let is_first = owner.is_some_and(|owner| seen.insert(owner.key()));
            let mut source = Source {
                pod,
                workload: None,
                sizes: Sizes::fixed(if pod.is_active() { pod.count } else { 0 }),
                scale,
                partial: false,
            };
            match namespace.workload_of(pod).filter(|_| is_by_template) {
                Some(_) if !is_first => continue,
                Some(workload) => {
                    let is_selected =
                        |(position, _): Member| pods.binary_search_by_key(&position, |(position, _)| *position).is_ok();
                    source.partial =
                        budget.target.is_none() && !namespace.assumed().owned_by(&workload.meta.id).all(is_selected);
                    (source.workload, source.sizes) = (Some(workload), sizes(namespace, workload));
                }
                None if source.sizes.floor == 0 && owner.is_none() => continue,
                None => {
                    coverage.other_total += match (scale, owner.filter(|_| is_first)) {
                        (Some(Scale::Of(workload)), Some(_)) => stated_size(namespace, workload),
                        (Some(Scale::Missing), Some(owner)) => {
                            namespace.assumed().owned_by(owner).map(|(_, sibling)| sibling.count).sum()
                        }
                        _ => 0,
                    };
                }
            }
            coverage.other_total -= i64::from(is_first && budget.is_kruise() && matches!(scale, Some(Scale::Lacking)));
            coverage.sources.push(source);
        }
        coverage
    }

    pub fn at_floor(&self) -> Sum<'a> {
        self.sum(|source| source.sizes.floor)
    }

    pub fn at_ceiling(&self) -> Sum<'a> {
        self.sum(|source| source.sizes.ceiling)
    }

    /// At the sizes that the manifests state.
    pub fn at_present(&self) -> Sum<'a> {
        self.sum(|source| {
            source.workload.filter(|_| source.is_scalable()).map_or(source.sizes.floor, |workload| workload.replicas())
        })
    }

    /// How many pods autoscalers can add to the floor.
    pub fn growth(&self) -> i64 {
        self.sources.iter().map(|source| source.sizes.ceiling - source.sizes.floor).sum()
    }

    /// With `extra` pods above the floor. They fill each source in turn; any beyond that go to the first that scales.
    pub fn grown_by(&self, extra: i64) -> Sum<'a> {
        let (mut beyond, mut left) = ((extra - self.growth()).max(0), extra);
        self.sum(|source| {
            let added = left.min(source.sizes.ceiling - source.sizes.floor);
            left -= added;
            source.sizes.floor + added + if source.is_scalable() { std::mem::take(&mut beyond) } else { 0 }
        })
    }

    /// The smallest size at which it has room, if there is one.
    pub fn first_with_room(&self) -> Option<Sum<'a>> {
        let has_room = |extra| !self.grown_by(extra).blocks();
        // Doubling finds a bound in a few steps, since the answer is nearly always small.
        let bound = (0..31).map(|power| 1 << power).find(|extra| has_room(*extra))?;
        search::first(0..=bound, has_room).map(|extra| self.grown_by(extra))
    }

    /// The advice that suits most budgets. One with both limits is refused, so it says that the other must go.
    pub fn one_at_a_time(&self) -> &'static str {
        match self.budget.limit {
            Some(Limit::MinAvailable(_)) => "set `maxUnavailable: 1` in place of `minAvailable`",
            _ => "set `maxUnavailable: 1`",
        }
    }

    /// The smallest changes that give room to a budget that has none.
    pub fn how_to_make_room(&self) -> String {
        let at_present = self.at_present();
        let unselected = (at_present.total - at_present.healthy).max(0);
        let limit = match unselected {
            0 => self.one_at_a_time().to_owned(),
            _ if at_present.healthy <= 1 => "select all of the workload's pods".to_owned(),
            _ => format!("set `minAvailable: {}`, as only some pods are selected", (at_present.healthy - 1).max(0)),
        };
        match self.first_with_room().filter(|sum| sum.healthy > at_present.healthy) {
            Some(sum) => format!("{limit}, or run at least {} pods", sum.healthy),
            None => limit,
        }
    }

    /// With every pod healthy.
    fn sum(&self, mut size_of: impl FnMut(&Source) -> i64) -> Sum<'a> {
        let (mut total, mut healthy) = (self.other_total, 0);
        for source in &self.sources {
            let size = size_of(source);
            let pods = self.selected_at(source, size);
            healthy += pods;
            total += if source.is_scalable() && pods > 0 { size } else { 0 };
        }
        let total = if self.budget.is_relative() { self.budget.total.unwrap_or(total) } else { healthy };
        Sum::new(self.budget, total, healthy)
    }

    pub fn selected_at(&self, source: &Source, size: i64) -> i64 {
        match (source.workload, &self.budget.selector) {
            (Some(workload), Some(selector)) if source.partial => {
                let groups = self.namespace.pods_at(workload, size);
                groups.iter().filter(|group| selector.matches(&group.meta.labels)).map(|group| group.count).sum()
            }
            (Some(workload), _) => workload.pods_at(size),
            (None, _) => size,
        }
    }
}
