//! The top level and the `metadata` of an object.

use crate::field::{Faults, Field};
use crate::forms::labels::{check_annotations, check_labels};
use crate::forms::names::Name;
use crate::model::{Kind, group_of};
use crate::shape::Shape::{self, Any, Bool, Int64, List, MapOf, Object, Str};
use crate::value::Value;
use crate::words::quoted;

pub(super) static OBJECT: Shape =
    Object(&[("apiVersion", Str), ("kind", Str), ("metadata", METADATA), ("spec", Any), ("status", Any)]);

const METADATA: Shape = Object(&[
    ("name", Str),
    ("namespace", Str),
    ("labels", MapOf(&Str)),
    ("annotations", MapOf(&Str)),
    ("generateName", Str),
    ("ownerReferences", List(&OWNER)),
    ("finalizers", List(&Str)),
    ("uid", Str),
    ("resourceVersion", Str),
    ("generation", Int64),
    ("creationTimestamp", Str),
    ("deletionTimestamp", Str),
    ("deletionGracePeriodSeconds", Int64),
    ("managedFields", Any),
    ("selfLink", Str),
]);

const OWNER: Shape = Object(&[
    ("apiVersion", Str),
    ("kind", Str),
    ("name", Str),
    ("uid", Str),
    ("controller", Bool),
    ("blockOwnerDeletion", Bool),
]);

pub(super) fn check(kind: Kind, metadata: &Value, faults: &mut Faults) {
    check_names(kind, metadata, faults);
    check_owners(metadata.get("ownerReferences").items(), faults);
    check_finalizers(metadata.get("finalizers").items(), faults);
    if let Some(namespace) = metadata.get("namespace").as_str().filter(|namespace| !namespace.is_empty()) {
        Name::DnsLabel.check(namespace, &Field::METADATA.key("namespace"), faults);
    }
    check_labels(metadata.get("labels"), &Field::METADATA.key("labels"), faults);
    check_annotations(metadata.get("annotations"), &Field::METADATA.key("annotations"), faults);
}

fn check_names(kind: Kind, metadata: &Value, faults: &mut Faults) {
    /// The API server cuts a prefix to this length before it adds five characters.
    const LONGEST_PREFIX: usize = 58;
    let (name, prefix) = (metadata.get("name").str(), metadata.get("generateName").str());
    if !prefix.is_empty() {
        // A prefix is judged even beside a name. It may end in a dash, and a PodDisruptionBudget's may be a dot.
        let is_open = prefix.ends_with('-') || kind == Kind::PodDisruptionBudget;
        let name = if is_open { &format!("{prefix}x") } else { prefix };
        check_name(kind, name, &Field::METADATA.key("generateName"), faults);
    }
    match (name, prefix) {
        ("", "") => {
            faults.add(&Field::METADATA.key("name"), "this object has no name", "add `name`").rule("missing-field");
        }
        ("", prefix) => {
            let generated: String = prefix.chars().take(LONGEST_PREFIX).chain(['x'; 5]).collect();
            check_name(kind, &generated, &Field::METADATA.renamed("generateName", "name"), faults);
        }
        (name, _) => check_name(kind, name, &Field::METADATA.key("name"), faults),
    }
}

fn check_name(kind: Kind, name: &str, at: &Field, faults: &mut Faults) {
    if name.contains("{{") && kind != Kind::PodDisruptionBudget {
        let hint = "render it first: `helm template CHART | leeway check -`";
        faults.add(at, "this is a template that has not been rendered", hint).rule("unrendered-template");
    } else if kind != Kind::PodDisruptionBudget {
        Name::DnsSubdomain.check(name, at, faults);
    // A PodDisruptionBudget's name need only fit in a URL.
    } else if matches!(name, "." | "..") || name.contains(['/', '%']) {
        faults.add(at, format!("{} cannot be part of a URL", quoted(name)), "use a name without `/` and `%`");
    }
}

/// The cluster reports these without their indexes.
fn check_owners(owners: &[Value], faults: &mut Faults) {
    let (at, mut is_controlled) = (Field::METADATA.key("ownerReferences"), false);
    for (index, owner) in owners.iter().enumerate() {
        let (at, version) = (at.unreported_index(index), owner.get("apiVersion").str());
        for key in ["apiVersion", "kind", "name", "uid"].into_iter().filter(|key| owner.get(key).str().is_empty()) {
            let hint = format!("copy `{key}` from the owner, as the cluster has stored it");
            faults.add(&at.key(key), format!("this owner has no `{key}`"), hint).rule("missing-field");
        }
        if group_of(version).is_none() || version.ends_with('/') {
            faults.add(&at.key("apiVersion"), format!("{} names no version", quoted(version)), "write `GROUP/VERSION`");
        }
        if matches!(version, "v1" | "/v1") && owner.get("kind").str() == "Event" {
            faults.add(&at, "an Event cannot own anything", "remove this owner");
        }
        if owner.get("controller").is_true() && std::mem::replace(&mut is_controlled, true) {
            faults.add(
                &at.unreported("controller"),
                "this is a second controller",
                "keep `controller: true` on one owner",
            );
        }
    }
}

fn check_finalizers(finalizers: &[Value], faults: &mut Faults) {
    let at = Field::METADATA.key("finalizers");
    for (index, finalizer) in finalizers.iter().enumerate() {
        Name::Qualified.check(finalizer.str(), &at.unreported_index(index), faults);
    }
    if ["orphan", "foregroundDeletion"].iter().all(|name| finalizers.iter().any(|finalizer| finalizer.str() == *name)) {
        faults.add(&at, "`orphan` keeps what `foregroundDeletion` deletes", "keep one of the two");
    }
}
