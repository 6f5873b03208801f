//! How a host supplies the objects that a verdict needs, and what is kept of them during one request.

use super::query::{FETCHED, LISTED, Need, Query};
use crate::model::{Cluster, Kind, Object, PodMode};
use crate::unread::Unread;
use crate::validate::names::Name;
use crate::value::Text;
use crate::words::{listed, printable};

/// A cause is the host's own text, which can be of any length.
const LONGEST_CAUSE: usize = 200;

/// A look-up that failed, and why. A kind whose CRD is absent is no failure: it has no objects.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct LookupError(pub String);

impl From<Unread> for LookupError {
    fn from(_: Unread) -> Self {
        Self("they could not be read".to_owned())
    }
}

/// How a host supplies objects.
pub trait Lookup {
    /// The objects of a kind in a namespace. They need only the fields of [`Query::field_masks`].
    fn list(&self, query: &Query) -> Result<Vec<Object>, LookupError>;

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

impl Nothing {
    fn error() -> LookupError {
        LookupError("there is no access to a cluster".to_owned())
    }
}

impl Lookup for Nothing {
    fn list(&self, _: &Query) -> Result<Vec<Object>, LookupError> {
        Err(Self::error())
    }

    fn get(&self, _: Kind, _: &str, _: &str) -> Result<Option<Object>, LookupError> {
        Err(Self::error())
    }
}

/// Its objects are taken as all that exists.
impl Lookup for Cluster {
    fn list(&self, query: &Query) -> Result<Vec<Object>, LookupError> {
        self.require([query.kind])?;
        Ok(of_kind(self, query.kind, query.namespace))
    }

    fn get(&self, kind: Kind, namespace: &str, name: &str) -> Result<Option<Object>, LookupError> {
        self.require([kind])?;
        let objects =
            if kind == Kind::ConfigMap { self.shared.objects().collect() } else { of_kind(self, kind, namespace) };
        Ok(objects.into_iter().find(|object| object.kind() == kind && object.name() == name))
    }

    fn cluster(&self) -> Option<&Cluster> {
        Some(self)
    }
}

fn of_kind(cluster: &Cluster, kind: Kind, namespace: &str) -> Vec<Object> {
    cluster.namespace(namespace).map(|namespace| namespace.of_kind(kind)).unwrap_or_default()
}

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
    listed: Vec<Kind>,
    from_lists: Vec<Object>,
    by_name: Vec<(Kind, Text, Fetched)>,
    /// Each cause, with the kinds that it kept from being read.
    failed: Vec<(String, Vec<Kind>)>,
}

impl<'a> Fetcher<'a> {
    pub fn new(lookup: &'a dyn Lookup, namespace: &'a str) -> Self {
        let from_lists = lookup.cluster().map(|cluster| of_kind(cluster, Kind::Custom, namespace)).unwrap_or_default();
        Self { lookup, namespace, listed: Vec::new(), from_lists, by_name: Vec::new(), failed: Vec::new() }
    }

    pub fn list(&mut self, kinds: &[Kind]) {
        self.list_for(kinds, Need::Specs);
    }

    /// A kind is listed once, so the wider of two needs must come first.
    pub fn list_for(&mut self, kinds: &[Kind], need: Need) {
        for &kind in kinds.iter().filter(|kind| LISTED.contains(kind)) {
            if !self.listed.contains(&kind) {
                self.listed.push(kind);
                match self.lookup.list(&Query { kind, namespace: self.namespace, need }) {
                    Ok(objects) => self.from_lists.extend(objects),
                    Err(error) => self.fail(kind, error),
                }
            }
        }
    }

    pub fn has_listed(&self, is_it: impl FnMut(&Object) -> bool) -> bool {
        self.from_lists.iter().any(is_it)
    }

    /// Drops listed objects that have turned out not to matter.
    pub fn retain(&mut self, matters: impl FnMut(&Object) -> bool) {
        self.from_lists.retain(matters);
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
        self.by_name.push((kind, name.into(), fetched.clone()));
        fetched
    }

    /// Whether objects of this kind would be seen, if there were any.
    pub fn can_see(&self, kind: Kind) -> bool {
        kind != Kind::Custom || self.lookup.cluster().is_some()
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
            format!("not checked against {}: {}", listed(kinds.iter().map(|kind| kind.plural())), printable(cause))
        })
    }

    fn fail(&mut self, kind: Kind, LookupError(cause): LookupError) {
        let cause: String = cause.chars().take(LONGEST_CAUSE).collect();
        match self.failed.iter_mut().find(|(known, _)| *known == cause) {
            Some((_, kinds)) if kinds.iter().any(|known| known.plural() == kind.plural()) => {}
            Some((_, kinds)) => kinds.push(kind),
            None => self.failed.push((cause, vec![kind])),
        }
    }
}

/// Whether both are versions of one object.
pub(super) fn is_same(a: &Object, b: &Object) -> bool {
    a.meta().id.key() == b.meta().id.key()
}
