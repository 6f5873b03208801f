//! How a host supplies the objects that a verdict needs.

use super::query::Query;
use crate::model::{Cluster, Kind, Object, Unread};

/// A look-up that failed, and why. A kind whose CRD is absent is no failure: it has no objects.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct LookupError(pub String);

impl LookupError {
    /// For an answer that is not the JSON that was asked for.
    pub fn unreadable(why: impl std::fmt::Display) -> Self {
        Self(format!("the host's answer cannot be read: {why}"))
    }
}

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

pub(super) fn of_kind(cluster: &Cluster, kind: Kind, namespace: &str) -> Vec<Object> {
    cluster.namespace(namespace).map(|namespace| namespace.of_kind(kind)).unwrap_or_default()
}
