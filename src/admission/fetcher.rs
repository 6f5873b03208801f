//! The objects that one request has looked up, and the look-ups that failed.

use std::rc::Rc;

use super::lookup::{Lookup, LookupError, of_kind};
use super::query::{FETCHED, LISTED, Need, Query};
use super::sieve::Sieve;
use crate::forms::names::Name;
use crate::model::{Cluster, Kind, Object, PodMode};
use crate::value::Text;
use crate::words::{listed, printable};

/// A cause is the host's own text, which can be of any length.
const LONGEST_CAUSE: usize = 200;

/// The answer to a look-up by name.
#[derive(Clone)]
pub(super) enum Fetched {
    Found(Object),
    Absent,
    Failed,
}

/// Gathers the objects around one request, asking for nothing twice.
pub(super) struct Fetcher<'a> {
    lookup: &'a dyn Lookup,
    namespace: &'a str,
    /// Those of [`LISTED`] that have not been, one bit for each.
    unlisted: u32,
    from_lists: Vec<Object>,
    by_name: Vec<(Kind, Text, Fetched)>,
    /// Each cause, with the kinds that it kept from being read.
    failed: Vec<(String, Vec<Kind>)>,
    /// The last answer of [`Self::with_subject`], until more is found.
    latest: Option<Rc<Cluster>>,
}

impl<'a> Fetcher<'a> {
    pub fn new(lookup: &'a dyn Lookup, namespace: &'a str) -> Self {
        let from_lists = lookup.cluster().map(|cluster| of_kind(cluster, Kind::Custom, namespace)).unwrap_or_default();
        let unlisted = LISTED.into_iter().map(bit).sum();
        Self { lookup, namespace, unlisted, from_lists, by_name: Vec::new(), failed: Vec::new(), latest: None }
    }

    pub fn list(&mut self, kinds: &[Kind]) {
        self.list_for(kinds, Need::Specs, Sieve::All);
    }

    /// A kind is listed once, so the wider of two needs must come first.
    pub fn list_for(&mut self, kinds: &[Kind], need: Need, sieve: Sieve) {
        for &kind in kinds {
            if self.unlisted & bit(kind) != 0 {
                self.unlisted &= !bit(kind);
                let objects = self.peek(kind, need, sieve);
                if !objects.is_empty() {
                    self.latest = None;
                    self.from_lists.extend(objects);
                }
            }
        }
    }

    /// Lists a kind, and keeps nothing of it.
    pub fn peek(&mut self, kind: Kind, need: Need, sieve: Sieve) -> Vec<Object> {
        match self.lookup.list(&Query { kind, namespace: self.namespace, need, sieve }) {
            Ok(objects) if matches!(sieve, Sieve::All) => objects,
            Ok(objects) => objects.into_iter().filter(|object| sieve.keeps(object)).collect(),
            Err(error) => {
                self.fail(kind, error);
                Vec::new()
            }
        }
    }

    pub fn has_listed(&self, is_it: impl FnMut(&Object) -> bool) -> bool {
        self.from_lists.iter().any(is_it)
    }

    /// Drops listed objects that have turned out not to matter.
    pub fn retain(&mut self, matters: impl FnMut(&Object) -> bool) {
        self.from_lists.retain(matters);
        self.latest = None;
    }

    pub fn get(&mut self, kind: Kind, name: &str) -> Fetched {
        self.get_in(kind, self.namespace, name)
    }

    pub fn get_in(&mut self, kind: Kind, namespace: &str, name: &str) -> Fetched {
        if let Some((.., known)) = self.by_name.iter().find(|known| known.0 == kind && known.1 == name) {
            return known.clone();
        }
        // A name goes into a URL, and nothing can have one that does not fit there.
        if !FETCHED.contains(&kind) || !Name::DnsSubdomain.fits(name) {
            return Fetched::Absent;
        }
        let fetched = match self.lookup.get(kind, namespace, name) {
            Ok(object) => object.map_or(Fetched::Absent, Fetched::Found),
            Err(error) => {
                self.fail(kind, error);
                Fetched::Failed
            }
        };
        self.latest.take_if(|_| matches!(fetched, Fetched::Found(_)));
        self.by_name.push((kind, name.into(), fetched.clone()));
        fetched
    }

    /// Whether objects of this kind would be seen, if there were any.
    pub fn can_see(&self, kind: Kind) -> bool {
        kind != Kind::Custom || self.lookup.cluster().is_some()
    }

    /// What was gathered, as the hazard rules see it. `subject` is the request's own object, and always the same.
    pub fn with_subject(&mut self, subject: &Object) -> Rc<Cluster> {
        let latest =
            self.latest.take().unwrap_or_else(|| self.cluster(subject, Some(subject), PodMode::Assumed).into());
        self.latest.insert(latest).clone()
    }

    /// What was gathered, with `version` in place of `subject`'s stored namesake, or with neither.
    pub fn cluster(&self, subject: &Object, version: Option<&Object>, mode: PodMode) -> Cluster {
        let whole = self.by_name.iter().filter_map(|(.., fetched)| match fetched {
            Fetched::Found(object) => Some(object),
            Fetched::Absent | Fetched::Failed => None,
        });
        // Later objects replace earlier ones, so those that were fetched whole come last.
        let others = self.from_lists.iter().chain(whole).filter(|other| !is_same(other, subject));
        let shared = self.lookup.cluster().map(|cluster| cluster.shared.clone());
        Cluster::around(others.chain(version).cloned().collect(), mode, shared)
    }

    pub fn pod_mode(&self) -> PodMode {
        self.lookup.cluster().map_or(PodMode::Given, |cluster| cluster.mode)
    }

    pub fn has_failed(&self) -> bool {
        !self.failed.is_empty()
    }

    /// What could not be read, one line for each cause.
    pub fn failures(&self) -> impl Iterator<Item = String> {
        self.failed.iter().map(|(cause, kinds)| {
            let cause: String = cause.chars().take(LONGEST_CAUSE).collect();
            format!("not checked against {}: {}", listed(kinds.iter().map(|kind| kind.plural())), printable(&cause))
        })
    }

    fn fail(&mut self, kind: Kind, LookupError(cause): LookupError) {
        match self.failed.iter_mut().find(|(known, _)| *known == cause) {
            Some((_, kinds)) if kinds.iter().any(|known| known.plural() == kind.plural()) => {}
            Some((_, kinds)) => kinds.insert(kinds.partition_point(|known| *known < kind), kind),
            None => self.failed.push((cause, vec![kind])),
        }
    }
}

fn bit(kind: Kind) -> u32 {
    1 << kind as u32
}

/// Whether both are versions of one object.
pub(super) fn is_same(a: &Object, b: &Object) -> bool {
    a.meta().id.key() == b.meta().id.key()
}
