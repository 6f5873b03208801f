//! What every object has: a name, labels and owners.

use std::fmt;

use super::{Kind, group_of};
use crate::field::Fault;
use crate::report::{Finding, Locator, ObjectName};
use crate::text::Origin;
use crate::value::{Text, Value};
use crate::words::{printable, quoted};

/// An object's identity and metadata.
#[derive(Clone, Debug)]
pub(crate) struct Meta {
    pub id: Reference,
    pub namespace: Text,
    pub labels: Labels,
    pub annotations: Value,
    /// Its controller first, if it has one.
    pub owners: Vec<Owner>,
    pub deleting: bool,
    pub generation: i64,
    pub origin: Option<Origin>,
}

/// Names an object in the same namespace: an owner, a target, or the object itself.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Reference {
    pub kind: Kind,
    pub api_version: Text,
    pub kind_name: Text,
    pub name: Text,
    /// Empty in a target, and for an object that no cluster has stored.
    pub uid: Text,
}

#[derive(Clone, Debug)]
pub(crate) struct Owner {
    pub id: Reference,
    pub is_controller: bool,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Labels(pub Value);

impl Meta {
    pub fn new(kind: Kind, object: &Value, default_namespace: &Text, origin: Option<Origin>) -> Self {
        let metadata = object.get("metadata");
        let namespace = match metadata.get("namespace").text() {
            _ if !kind.is_namespaced() => Text::new(),
            named if named.is_empty() => default_namespace.clone(),
            named => named,
        };
        let owner =
            |owner: &Value| Owner { id: Reference::new(owner), is_controller: owner.get("controller").is_true() };
        let mut owners: Vec<_> = metadata.get("ownerReferences").items().iter().map(owner).collect();
        if let Some(controller) = owners.iter().position(|owner| owner.is_controller) {
            owners.swap(0, controller);
        }
        let stated = |key, implied: &str| match object.get(key) {
            Value::Text(text) => text.clone(),
            _ => implied.into(),
        };
        Self {
            id: Reference {
                kind,
                api_version: stated("apiVersion", kind.api_version()),
                kind_name: stated("kind", kind.name()),
                name: metadata.get("name").text(),
                uid: metadata.get("uid").text(),
            },
            namespace,
            labels: Labels(metadata.get("labels").clone()),
            annotations: metadata.get("annotations").clone(),
            owners,
            deleting: metadata.has("deletionTimestamp"),
            generation: metadata.get("generation").int().unwrap_or(0),
            origin,
        }
    }

    pub fn kind(&self) -> Kind {
        self.id.kind
    }

    pub fn name(&self) -> &Text {
        &self.id.name
    }

    pub fn annotation(&self, key: &str) -> Option<&str> {
        self.annotations.as_map()?.get(key).map(Value::str)
    }

    pub fn controller(&self) -> Option<&Reference> {
        self.owners.first().filter(|owner| owner.is_controller).map(|owner| &owner.id)
    }

    pub fn is_controlled_by(&self, owner: &Meta) -> bool {
        self.controller().is_some_and(|controller| controller.is(&owner.id))
    }

    /// Whether it was read back from a cluster.
    pub fn is_stored(&self) -> bool {
        !self.id.uid.is_empty()
    }

    /// The faults of this object, each at its place in its file.
    pub fn findings(&self, faults: Vec<Fault>, locator: &mut Locator) -> Vec<Finding> {
        let located = |fault: Fault| {
            let location = self.origin.as_ref().map(|origin| locator.locate(origin, &fault.place.steps));
            Finding { location, ..Finding::invalid(fault, Some(self.into())) }
        };
        faults.into_iter().map(located).collect()
    }

    /// "namespace/name".
    pub fn path(&self) -> String {
        format!("{}/{}", self.namespace, self.id.name)
    }
}

impl From<&Meta> for ObjectName {
    fn from(meta: &Meta) -> Self {
        Self { kind: meta.id.kind_name.clone(), namespace: meta.namespace.clone(), name: meta.name().clone() }
    }
}

impl Reference {
    pub fn new(reference: &Value) -> Self {
        let [api_version, kind_name, name, uid] =
            ["apiVersion", "kind", "name", "uid"].map(|key| reference.get(key).text());
        Self { kind: Kind::of(&api_version, &kind_name), api_version, kind_name, name, uid }
    }

    pub fn group(&self) -> &str {
        group_of(&self.api_version).unwrap_or_default()
    }

    /// Its kind, even if it names the group that ReplicaSets and Deployments had first.
    pub fn present_kind(&self) -> Kind {
        match (self.kind, self.kind_name.as_str()) {
            (Kind::Irrelevant, name @ ("ReplicaSet" | "Deployment")) if self.group() == "extensions" => {
                Kind::in_group("apps", name)
            }
            (kind, _) => kind,
        }
    }

    /// What tells objects of one namespace apart. The version does not.
    pub fn key(&self) -> (&str, Kind, &str, &str) {
        match self.kind {
            Kind::Custom | Kind::Irrelevant => (&self.name, self.kind, &self.kind_name, self.group()),
            _ => (&self.name, self.kind, "", ""),
        }
    }

    /// Whether both name the same object, and not one that was deleted and made again.
    pub fn is(&self, other: &Self) -> bool {
        self.key() == other.key() && (self.uid == other.uid || self.uid.is_empty() || other.uid.is_empty())
    }
}

/// "Deployment `web`".
impl fmt::Display for Reference {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{} {}", printable(&self.kind_name), quoted(&self.name))
    }
}

impl Labels {
    pub fn get(&self, key: &str) -> Option<&str> {
        self.0.as_map()?.get(key).map(Value::str)
    }

    pub fn iter(&self) -> impl Iterator<Item = (&str, &str)> {
        self.0.entries().iter().map(|(key, value)| (key.as_str(), value.str()))
    }

    pub fn set(&mut self, key: &str, value: &str) {
        *self.0.entry(key) = value.into();
    }
}
