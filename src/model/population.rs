//! The pods of one namespace, indexed on first use.

use std::sync::{Arc, OnceLock};

use super::{Index, Pod, Reference, Requirement, Selector};

#[derive(Debug, Default)]
pub(crate) struct Population {
    /// Ordered by name.
    pub pods: Vec<Arc<Pod>>,
    by_label: OnceLock<Index>,
    by_owner: OnceLock<Index>,
}

/// A pod with its position in its population.
pub(crate) type Member<'a> = (usize, &'a Pod);

impl Population {
    pub fn new(pods: Vec<Arc<Pod>>) -> Self {
        Self { pods, ..Self::default() }
    }

    pub fn iter(&self) -> impl Iterator<Item = Member<'_>> {
        self.pods.iter().map(Arc::as_ref).enumerate()
    }

    fn member(&self, position: usize) -> Option<Member<'_>> {
        Some((position, self.pods.get(position)?))
    }

    fn label_index(&self) -> &Index {
        self.by_label.get_or_init(|| Index::of_labels(self.pods.iter().map(|pod| &pod.meta.labels)))
    }

    /// The pods that have one of the values that a requirement lists.
    pub fn labelled<'a>(&'a self, wanted: &'a Requirement) -> impl Iterator<Item = Member<'a>> {
        let candidates =
            wanted.values.iter().flat_map(|value| self.label_index().get((wanted.key.as_str(), value.as_str())));
        candidates.filter_map(|position| self.member(position)).filter(|(_, pod)| wanted.holds(&pod.meta.labels))
    }

    pub fn matching(&self, selector: &Selector) -> Vec<Member<'_>> {
        if self.pods.is_empty() {
            return Vec::new();
        }
        let matches = |(_, pod): &Member| selector.matches(&pod.meta.labels);
        match self.label_index().narrow(selector, &[]) {
            Some(candidates) => {
                candidates.into_iter().filter_map(|position| self.member(position)).filter(matches).collect()
            }
            None => self.iter().filter(matches).collect(),
        }
    }

    /// The pods that name `owner` as an owner, whether or not it controls them.
    pub fn owned_by<'a>(&'a self, owner: &'a Reference) -> impl Iterator<Item = Member<'a>> {
        let owners =
            |(position, pod): Member<'a>| pod.meta.owners.iter().map(move |owner| (owner.id.name.as_str(), position));
        let index = self.by_owner.get_or_init(|| self.iter().flat_map(owners).collect());
        let candidates = index.get(owner.name.as_str()).filter_map(|position| self.member(position));
        candidates.filter(|(_, pod)| pod.meta.owners.iter().any(|named| named.id.is(owner)))
    }
}
