//! Lean views of the objects that decide something, indexed by namespace, name, owner and label.

mod amount;
mod budget;
mod cluster;
mod consistency;
mod index;
mod kind;
pub(crate) mod masks;
mod meta;
mod namespace;
mod object;
mod pod;
mod population;
mod selector;
mod spread;
mod strategy;
mod workload;

pub(crate) use amount::{Amount, Round};
pub use budget::Operation;
pub(crate) use budget::{Budget, Limit, OPERATIONS_ANNOTATION, TOTAL_ANNOTATION};
pub(crate) use cluster::Shared;
pub use cluster::{Cluster, PodMode};
pub(crate) use consistency::{Consistency, repository};
pub(crate) use index::Index;
pub use kind::Kind;
pub(crate) use kind::group_of;
pub(crate) use meta::{Labels, Meta, Owner, Reference};
pub(crate) use namespace::Namespace;
pub use object::Object;
pub(crate) use object::{Record, View};
pub(crate) use pod::{Phase, Pod, is_marked_unavailable};
pub(crate) use population::{Member, Population};
pub(crate) use selector::{Operator, Requirement, Selector};
pub(crate) use spread::{CustomWorkloads, Spread, Subset};
pub(crate) use strategy::{InPlace, Method, Strategy};
pub use workload::Sizes;
pub(crate) use workload::{Autoscaler, Extent, Workload};
