//! The pods of a cluster as evictions remove them and their controllers bring them back.

use std::collections::BTreeMap;

use foldhash::HashMap;
use jiff::Timestamp;

use crate::budget::{Guards, Ledger, Refusal};
use crate::model::{Cluster, Namespace, Operation, Pod, Reference};
use crate::parallel;
use crate::settings::Gates;

#[derive(Clone, Copy)]
pub(super) struct PodId<'a> {
    pub pod: &'a Pod,
    pub site: usize,
    position: usize,
    /// Its owner, among [`World::owners`].
    owner: Option<usize>,
}

pub(super) struct Site<'a> {
    pub namespace: &'a Namespace,
    pub ledger: Ledger<'a>,
    guards: Vec<Guards>,
    owners: Vec<Option<usize>>,
}

/// A workload, or whatever else replaces pods.
pub(super) struct Owner<'a> {
    pub namespace: &'a Namespace,
    pub id: &'a Reference,
    pub ready_at_first: i64,
    pub fewest_ready: i64,
    ready: i64,
    /// For a StatefulSet that starts its pods in order: those that are down, and whether each is to be replaced.
    queue: Option<BTreeMap<i64, Option<PodId<'a>>>>,
}

pub(super) struct World<'a> {
    pub sites: Vec<Site<'a>>,
    pub owners: Vec<Owner<'a>>,
    /// Evicted pods whose replacements are starting.
    starting: Vec<PodId<'a>>,
    /// Owners with a queue that may be able to move.
    queued: Vec<usize>,
}

impl<'a> World<'a> {
    pub fn new(cluster: &'a Cluster, gates: Gates, now: Timestamp) -> Self {
        let mut world = Self { sites: Vec::new(), owners: Vec::new(), starting: Vec::new(), queued: Vec::new() };
        let counted = parallel::map(&cluster.namespaces, |namespace| {
            let workloads: Vec<_> = parallel::map(&namespace.pods().pods, |pod| namespace.workload_of(pod)).collect();
            (namespace, Ledger::of(namespace, gates, now), workloads)
        });
        for (namespace, (ledger, guards), workloads) in counted {
            let mut known = HashMap::default();
            let owners = namespace.pods().iter().zip(workloads).map(|((_, pod), workload)| {
                let id = workload.map(|workload| &workload.meta.id).or(pod.meta.controller())?;
                let index = *known.entry(id.key()).or_insert_with(|| {
                    let queue =
                        workload.is_some_and(|workload| workload.is_ordered() && !pod.assumed).then(BTreeMap::new);
                    world.owners.push(Owner { namespace, id, ready_at_first: 0, fewest_ready: 0, ready: 0, queue });
                    world.owners.len() - 1
                });
                world.owners.get_mut(index)?.count_in(pod);
                Some(index)
            });
            let owners = owners.collect();
            world.sites.push(Site { namespace, ledger, guards, owners });
        }
        world
    }

    pub fn pods(&self) -> impl Iterator<Item = (PodId<'a>, &'a Pod)> {
        self.sites.iter().enumerate().flat_map(|(index, site)| {
            let pods = site.namespace.pods().iter().zip(&site.owners);
            pods.map(move |((position, pod), owner)| (PodId { pod, site: index, position, owner: *owner }, pod))
        })
    }

    fn guarded(&mut self, id: PodId) -> Option<(&mut Ledger<'a>, &Guards)> {
        let site = self.sites.get_mut(id.site)?;
        Some((&mut site.ledger, site.guards.get(id.position)?))
    }

    pub fn evict(&mut self, id: PodId<'a>) -> Result<(), Refusal> {
        if let Some((ledger, guards)) = self.guarded(id) {
            ledger.request(Operation::Evict, id.pod, guards)?;
            ledger.depart(id.position, id.pod, guards);
        }
        let Some((index, owner)) = id.owner.and_then(|index| Some((index, self.owners.get_mut(index)?))) else {
            return Ok(());
        };
        owner.ready -= i64::from(serves(id.pod));
        owner.fewest_ready = owner.fewest_ready.min(owner.ready);
        match (&mut owner.queue, id.pod.ordinal()) {
            (Some(queue), Some(ordinal)) => {
                queue.insert(ordinal, Some(id));
                self.queued.push(index);
            }
            _ if id.pod.is_active() => self.starting.push(id),
            _ => {}
        }
        Ok(())
    }

    pub fn is_retried(&self, id: PodId, refusal: &Refusal) -> bool {
        self.sites.get(id.site).is_some_and(|site| site.ledger.code(refusal) == 429)
    }

    pub fn give_up(&mut self, id: PodId) {
        if let Some((ledger, guards)) = self.guarded(id) {
            ledger.stay(id.pod, guards);
        }
    }

    /// Lets the replacements that are starting turn ready, and tells whether there were any.
    pub fn ripen(&mut self) -> bool {
        let mut ripe = std::mem::take(&mut self.starting);
        self.queued.sort_unstable();
        self.queued.dedup();
        self.queued.retain(|index| {
            let next = self.owners.get_mut(*index).and_then(Owner::next_in_order);
            ripe.extend(next);
            next.is_some()
        });
        for id in &ripe {
            if let Some((ledger, guards)) = self.guarded(*id) {
                ledger.arrive(guards, 1);
            }
            if let Some(owner) = id.owner.and_then(|index| self.owners.get_mut(index)) {
                owner.ready += 1;
            }
        }
        !ripe.is_empty()
    }
}

fn serves(pod: &Pod) -> bool {
    pod.ready && pod.is_active()
}

impl<'a> Owner<'a> {
    fn count_in(&mut self, pod: &Pod) {
        if serves(pod) {
            self.ready += pod.count;
            (self.ready_at_first, self.fewest_ready) = (self.ready, self.ready);
        } else if let Some((queue, ordinal)) = self.queue.as_mut().zip(pod.ordinal()) {
            queue.insert(ordinal, None);
        }
    }

    /// A pod is not replaced while one with a lower ordinal is down.
    fn next_in_order(&mut self) -> Option<PodId<'a>> {
        self.queue.as_mut()?.first_entry().filter(|lowest| lowest.get().is_some())?.remove()
    }
}
