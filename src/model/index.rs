//! A small, immutable index from keys to positions in a list.

use std::hash::{BuildHasher, Hash};

use foldhash::fast::FixedState;

use super::{Labels, Requirement, Selector};

/// It holds hashes, not keys, so it yields candidates, which the caller confirms.
#[derive(Clone, Debug, Default)]
pub(crate) struct Index(Vec<(u64, usize)>);

fn hash(key: impl Hash) -> u64 {
    FixedState::default().hash_one(key)
}

impl<K: Hash> FromIterator<(K, usize)> for Index {
    fn from_iter<I: IntoIterator<Item = (K, usize)>>(entries: I) -> Self {
        let mut entries: Vec<_> = entries.into_iter().map(|(key, position)| (hash(key), position)).collect();
        entries.sort_unstable();
        entries.dedup();
        Self(entries)
    }
}

impl Index {
    /// Indexes each list of labels by key and value.
    pub fn of_labels<'a>(labels: impl Iterator<Item = &'a Labels>) -> Self {
        labels.enumerate().flat_map(|(position, labels)| labels.iter().map(move |label| (label, position))).collect()
    }

    /// The candidates for `key`, in ascending order.
    pub fn get<K: Hash>(&self, key: K) -> impl ExactSizeIterator<Item = usize> + use<'_, K> {
        let hash = hash(key);
        let (_, rest) = self.0.split_at(self.0.partition_point(|entry| entry.0 < hash));
        rest.split_at(rest.partition_point(|entry| entry.0 == hash)).0.iter().map(|entry| entry.1)
    }

    /// In an index of labels, the candidates for the selector's rarest requirement, in ascending order. Each value
    /// of `also` counts as one that every requirement lists. Nothing if no requirement narrows the search.
    pub fn narrow<'a>(&self, selector: &'a Selector, also: &[&'a str]) -> Option<Vec<usize>> {
        let runs = |requirement: &'a Requirement| {
            let values = requirement.values.iter().map(|value| value.as_str()).chain(also.iter().copied());
            values.map(|value| self.get((requirement.key.as_str(), value))).collect::<Vec<_>>()
        };
        let rarest = selector
            .enumerated()
            .map(runs)
            .min_by_key(|runs| runs.iter().map(ExactSizeIterator::len).sum::<usize>())?;
        let mut candidates: Vec<_> = rarest.into_iter().flatten().collect();
        candidates.sort_unstable();
        candidates.dedup();
        Some(candidates)
    }
}
