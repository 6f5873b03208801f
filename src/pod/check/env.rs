//! Environment variables, and the references to the pod's own fields that volumes share with them.

use super::form::Form;
use super::rule::Rule::{self, All, Each, EachUnindexed, ExactlyOne, Formed, Keys, Needed, OneOf, With};
use super::rule::{SUBDOMAIN, report_clash};
use crate::field::{Faults, Field};
use crate::forms::names::Name;
use crate::quantity::Quantity;
use crate::value::Value;
use crate::words::quoted;

pub(super) static VARIABLES: Rule =
    Each(&All(&[Keys(&[("name", Needed(&Formed(Form::EnvName))), ("valueFrom", VALUE_FROM)]), With(check_one_value)]));

static VALUE_FROM: Rule = All(&[
    Keys(&[
        ("fieldRef", With(|reference, at, faults| check_field_ref(reference, ENV_FIELDS, at, faults))),
        ("resourceFieldRef", With(check_resource_ref)),
        ("configMapKeyRef", KEY_REF),
        ("secretKeyRef", KEY_REF),
    ]),
    // `fileKeyRef` is newer than Kruise's types, which drop it.
    ExactlyOne(&["fieldRef", "resourceFieldRef", "configMapKeyRef", "secretKeyRef"]),
]);
static KEY_REF: Rule = Keys(&[("name", Needed(&SUBDOMAIN)), ("key", Needed(&Formed(Form::DataKey)))]);

pub(super) static SOURCES: Rule = All(&[
    Each(&Keys(&[("prefix", Formed(Form::EnvName)), ("configMapRef", OBJECT_REF), ("secretRef", OBJECT_REF)])),
    EachUnindexed(&ExactlyOne(&["configMapRef", "secretRef"])),
]);
static OBJECT_REF: Rule = Keys(&[("name", Needed(&With(check_name_prefix)))]);

/// `spec.host` is an old name of `spec.nodeName`.
const ENV_FIELDS: &[&str] = &[
    "metadata.name",
    "metadata.namespace",
    "metadata.uid",
    "spec.nodeName",
    "spec.host",
    "spec.serviceAccountName",
    "status.hostIP",
    "status.hostIPs",
    "status.podIP",
    "status.podIPs",
];

/// The cluster checks these names as it does a `generateName`, which may end in a dash.
fn check_name_prefix(name: &Value, at: &Field, faults: &mut Faults) {
    if !name
        .str()
        .strip_suffix('-')
        .is_some_and(|start| !start.is_empty() && Name::DnsSubdomain.fits(&format!("{start}a")))
    {
        SUBDOMAIN.check(name, at, faults);
    }
}

fn check_one_value(variable: &Value, at: &Field, faults: &mut Faults) {
    if variable.has("valueFrom") && !variable.get("value").str().is_empty() {
        report_clash("value", "valueFrom", &at.key("valueFrom"), faults);
    }
}

pub(super) fn check_field_ref(reference: &Value, fields: &'static [&str], at: &Field, faults: &mut Faults) {
    let (version, path) = (reference.get("apiVersion").str(), reference.get("fieldPath"));
    if !matches!(version, "" | "v1") {
        faults.add(
            &at.renamed("apiVersion", "fieldPath"),
            format!("pods have no version {}", quoted(version)),
            "use `v1`",
        );
        return;
    }
    match path.str().strip_suffix("']").and_then(|path| path.split_once("['")) {
        Some(("metadata.labels", key)) => Name::Qualified.check(key, &at.unreported("fieldPath"), faults),
        Some(("metadata.annotations", key)) => {
            Name::Qualified.check(&key.to_ascii_lowercase(), &at.unreported("fieldPath"), faults)
        }
        _ => OneOf(fields).check(path, &at.key("fieldPath"), faults),
    }
}

pub(super) fn check_resource_ref(reference: &Value, at: &Field, faults: &mut Faults) {
    const BYTES: &[&str] = &["1", "1k", "1M", "1G", "1T", "1P", "1E", "1Ki", "1Mi", "1Gi", "1Ti", "1Pi", "1Ei"];
    let resource = reference.get("resource").str();
    let divisors = match resource.strip_prefix("limits.").or_else(|| resource.strip_prefix("requests.")) {
        Some("cpu") => &["1m", "1"],
        Some("memory" | "ephemeral-storage") => BYTES,
        Some(name) if name.starts_with("hugepages-") => BYTES,
        _ => {
            let hint = "use `limits.` or `requests.`, then `cpu`, `memory`, `ephemeral-storage` or `hugepages-<size>`";
            faults.add(&at.key("resource"), format!("{} cannot be exposed", quoted(resource)), hint);
            return;
        }
    };
    if let Some(divisor) = Quantity::of(reference.get("divisor")).filter(|divisor| divisor.nanos != 0) {
        OneOf(divisors).check(&divisor.to_string().as_str().into(), &at.key("divisor"), faults);
    }
}
