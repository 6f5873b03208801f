//! Tells from `apiVersion` and `kind` what a document is, or was meant to be.

use crate::field::{Fault, Place};
use crate::model::{Kind, group_of};
use crate::value::Value;
use crate::words::{misspelt, quoted};

pub(super) enum Header {
    Known(Kind),
    /// Meant as a Kubernetes object, but no cluster would know what it is.
    Faulty(Fault),
    /// Not a Kubernetes object.
    Foreign,
}

pub(super) fn recognise(document: &Value) -> Header {
    let (api_version, name) = (document.get("apiVersion").str(), document.get("kind").str());
    if api_version.is_empty() || name.is_empty() {
        return incomplete(document, if name.is_empty() { "kind" } else { "apiVersion" });
    }
    if document.entries().iter().filter(|(key, _)| key == "kind").count() > 1 {
        let (message, hint) = ("this document has more than one `kind`", "put a line of `---` between objects");
        return Header::Faulty(Fault { rule: "duplicate-key", ..fault("kind", message.to_owned(), hint.to_owned()) });
    }
    let kind = match Kind::of(api_version, name) {
        // A workload in a group that has gone, such as `extensions`, still says which pods were meant.
        Kind::Irrelevant => Kind::named(name).filter(|kind| kind.is_workload()).unwrap_or(Kind::Irrelevant),
        kind => kind,
    };
    if !matches!(kind, Kind::Custom | Kind::Irrelevant) {
        return Header::Known(kind);
    }
    // Another project may give a kind of its own one of our names; only its group tells.
    let group = group_of(api_version).unwrap_or_default();
    let is_foreign = kind == Kind::Custom && misspelt(group, Kind::SPECS.map(Kind::group)).is_none();
    match misspelt(name, Kind::SPECS.map(Kind::name)).and_then(Kind::named).filter(|_| !is_foreign) {
        Some(meant) if meant.name() == name => {
            let message = format!("{} has no kind `{name}`", quoted(api_version));
            faulty("apiVersion", message, format!("write `apiVersion: {}`", meant.api_version()))
        }
        Some(meant) => {
            faulty("kind", format!("unknown kind {}", quoted(name)), format!("did you mean `{}`?", meant.name()))
        }
        None => Header::Known(kind),
    }
}

fn incomplete(document: &Value, missing: &str) -> Header {
    let written_as = |name| document.entries().iter().map(|(key, _)| key).find(|key| misspelt(key, [name]).is_some());
    // Helm's Chart.yaml has an `apiVersion` too, and many a values file a `kind`.
    let signs = ["apiVersion", "kind", "metadata", "spec"].into_iter().filter_map(written_as).count();
    match written_as(missing).filter(|key| *key != missing) {
        _ if signs < 3 => Header::Foreign,
        Some(key) => faulty(key, format!("unknown field {}", quoted(key)), format!("did you mean `{missing}`?")),
        None => faulty(missing, format!("this object has no `{missing}`"), format!("add `{missing}`, a string")),
    }
}

fn fault(key: &str, message: String, hint: String) -> Fault {
    Fault { rule: "unknown-kind", place: Place::dotted(key), message, hint, meant: None }
}

fn faulty(key: &str, message: String, hint: String) -> Header {
    Header::Faulty(fault(key, message, hint))
}
