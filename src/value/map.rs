//! A mapping that keeps its entries as they were written.

use std::sync::Arc;

use super::{Text, Value};

/// Past this many entries, sorting beats comparing every pair.
const SMALL: usize = 16;

/// Entries in their written order. A repeated key stays, so that it can be reported; the last one counts.
#[derive(Clone, Debug, Default)]
pub struct Map(Arc<[(Text, Value)]>);

/// Keys are short, and `==` would call `memcmp`, which in WebAssembly takes a byte at a time.
#[inline(always)]
pub(crate) fn is_key(written: &str, key: &str) -> bool {
    memchr::arch::all::is_equal(written.as_bytes(), key.as_bytes())
}

impl Map {
    /// The value under `key`, null included.
    pub fn get(&self, key: &str) -> Option<&Value> {
        self.0.iter().rev().find(|(name, _)| is_key(name, key)).map(|(_, value)| value)
    }

    /// The entries as written.
    pub fn entries(&self) -> &[(Text, Value)] {
        &self.0
    }

    /// The entries that count, ordered by key.
    pub fn sorted(&self) -> Vec<&(Text, Value)> {
        let mut entries: Vec<_> = self.0.iter().rev().collect();
        entries.sort_by_key(|(key, _)| key);
        entries.dedup_by_key(|(key, _)| key);
        entries
    }

    /// The keys that are written more than once.
    pub fn repeated_keys(&self) -> Vec<&Text> {
        let keys = || self.0.iter().map(|(key, _)| key);
        if self.0.len() <= SMALL && keys().enumerate().all(|(index, key)| keys().take(index).all(|other| other != key))
        {
            return Vec::new();
        }
        let mut keys: Vec<_> = keys().collect();
        keys.sort();
        keys.chunk_by(PartialEq::eq).filter_map(|run| run.get(1).copied()).collect()
    }

    /// The value under `key`, to change; it is added as null if need be.
    #[expect(clippy::indexing_slicing, reason = "the index was just found or made")]
    pub fn entry(&mut self, key: &str) -> &mut Value {
        let index = self.0.iter().rposition(|(name, _)| name == key).unwrap_or_else(|| {
            self.0 = self.0.iter().cloned().chain([(key.into(), Value::Null)]).collect();
            self.0.len() - 1
        });
        &mut Arc::make_mut(&mut self.0)[index].1
    }

    /// Takes `key` out.
    pub fn remove(&mut self, key: &str) {
        if self.get(key).is_some() {
            self.0 = self.0.iter().filter(|(name, _)| name != key).cloned().collect();
        }
    }
}

/// The order of keys means nothing.
impl PartialEq for Map {
    fn eq(&self, other: &Self) -> bool {
        let same_keys = self.0.iter().map(|(key, _)| key).eq(other.0.iter().map(|(key, _)| key));
        if same_keys { self.0 == other.0 } else { self.sorted() == other.sorted() }
    }
}

impl FromIterator<(Text, Value)> for Map {
    fn from_iter<I: IntoIterator<Item = (Text, Value)>>(entries: I) -> Self {
        Self(entries.into_iter().collect())
    }
}
