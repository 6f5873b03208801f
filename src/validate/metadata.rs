//! The top level and the `metadata` of an object.

use super::labels::check_labels;
use super::names::Name;
use crate::field::{Faults, Field};
use crate::model::Kind;
use crate::shape::Shape::{self, Any, Int64, List, MapOf, Object, Str};
use crate::value::Value;
use crate::words::quoted;

const LARGEST_ANNOTATIONS: usize = 256 << 10;

pub(super) static OBJECT: Shape =
    Object(&[("apiVersion", Str), ("kind", Str), ("metadata", METADATA), ("spec", Any), ("status", Any)]);

const METADATA: Shape = Object(&[
    ("name", Str),
    ("namespace", Str),
    ("labels", MapOf(&Str)),
    ("annotations", MapOf(&Str)),
    ("generateName", Str),
    ("ownerReferences", List(&Any)),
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

pub(super) fn check(kind: Kind, metadata: &Value, faults: &mut Faults) {
    check_name(kind, metadata, faults);
    if let Some(namespace) = metadata.get("namespace").as_str().filter(|namespace| !namespace.is_empty()) {
        Name::DnsLabel.check(namespace, &Field::METADATA.key("namespace"), faults);
    }
    check_labels(metadata.get("labels"), &Field::METADATA.key("labels"), faults);

    let (annotations, at) = (metadata.get("annotations").entries(), Field::METADATA.key("annotations"));
    for (key, _) in annotations {
        Name::Qualified.check(&key.to_ascii_lowercase(), &at.unreported(key), faults);
    }
    let size: usize = annotations.iter().map(|(key, value)| key.len() + value.str().len()).sum();
    if size > LARGEST_ANNOTATIONS {
        faults.add(
            &at,
            format!("the annotations take {size} bytes"),
            format!("keep them within {LARGEST_ANNOTATIONS}"),
        );
    }
}

fn check_name(kind: Kind, metadata: &Value, faults: &mut Faults) {
    let (name, prefix) = (metadata.get("name").str(), metadata.get("generateName").str());
    let generated;
    let (name, at) = match (name, prefix) {
        ("", "") => {
            return faults
                .add(&Field::METADATA.key("name"), "this object has no name", "add `name`")
                .rule("missing-field");
        }
        ("", prefix) => {
            generated = format!("{prefix}xxxxx");
            (generated.as_str(), Field::METADATA.key("generateName"))
        }
        (name, _) => (name, Field::METADATA.key("name")),
    };
    if name.contains("{{") && kind != Kind::PodDisruptionBudget {
        let hint = "render it first: `helm template CHART | leeway check -`";
        faults.add(&at, "this is a template that has not been rendered", hint).rule("unrendered-template");
    } else if kind != Kind::PodDisruptionBudget {
        Name::DnsSubdomain.check(name, &at, faults);
    // A PodDisruptionBudget's name need only fit in a URL.
    } else if matches!(name, "." | "..") || name.contains(['/', '%']) {
        faults.add(&at, format!("{} cannot be part of a URL", quoted(name)), "use a name without `/` and `%`");
    }
}
