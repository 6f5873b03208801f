//! The objects of some files or of a cluster, before they are indexed.

use std::collections::BTreeSet;

use super::{Kind, Object};
use crate::report::Finding;

/// What was read, in its order.
#[derive(Clone, Debug, Default)]
pub struct Input {
    /// The objects that can decide something.
    pub objects: Vec<Object>,
    /// The documents that could not be read.
    pub problems: Vec<Finding>,
    /// How many Kubernetes objects were read, of whatever kind.
    pub read: usize,
    /// How many files and documents were not Kubernetes objects.
    pub skipped: usize,
    /// The kinds that a cluster withheld. What depends on them is not checked.
    pub unread: BTreeSet<Kind>,
}

impl Extend<Input> for Input {
    fn extend<I: IntoIterator<Item = Input>>(&mut self, parts: I) {
        for part in parts {
            self.objects.extend(part.objects);
            self.problems.extend(part.problems);
            self.read += part.read;
            self.skipped += part.skipped;
            self.unread.extend(part.unread);
        }
    }
}

impl FromIterator<Object> for Input {
    fn from_iter<I: IntoIterator<Item = Object>>(objects: I) -> Self {
        let objects: Vec<_> = objects.into_iter().collect();
        Self { read: objects.len(), objects, ..Self::default() }
    }
}
