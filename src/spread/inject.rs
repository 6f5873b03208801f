//! What a subset does to a pod.

use crate::model::{Labels, Spread, Subset};
use crate::pod::{self, PatchError};
use crate::value::{Text, Value};

/// The pod that a subset makes of `template`. The patch comes last, so it can replace what was added before it.
pub(crate) fn injected(template: &Value, subset: Subset) -> Result<Value, PatchError> {
    let mut pod = template.clone();
    append(pod.entry("spec"), "tolerations", subset.value.get("tolerations"));
    let affinity = pod.entry_at("spec.affinity.nodeAffinity");
    if affinity.is_null() {
        *affinity = Value::Map(Default::default());
    }
    append(affinity, pod::PREFERRED, subset.preferred_terms());
    if let Some(required) = subset.required_term() {
        // Terms are alternatives, so the subset's requirements are added to each.
        let narrowed = |term: &Value| {
            let mut term = term.clone();
            for key in ["matchExpressions", "matchFields"] {
                append(&mut term, key, required.get(key));
            }
            term
        };
        let terms = affinity.entry(pod::REQUIRED).entry("nodeSelectorTerms");
        *terms = if terms.items().is_empty() {
            Value::from_iter([required.clone()])
        } else {
            terms.items().iter().map(narrowed).collect()
        };
    }

    let Some(patch) = subset.patch() else { return Ok(pod) };
    let mut patched = pod::patched(&pod, patch)?;
    if patched.at("spec.priorityClassName").str() != pod.at("spec.priorityClassName").str() {
        patched.entry("spec").remove("priority");
    }
    Ok(patched)
}

fn append(parent: &mut Value, key: &str, more: &Value) {
    if !more.items().is_empty() {
        let list = parent.entry(key);
        *list = list.items().iter().chain(more.items()).cloned().collect();
    }
}

pub(crate) fn patches_labels(spread: &Spread) -> bool {
    spread
        .subsets()
        .filter_map(Subset::patch)
        .any(|patch| patch.get("metadata").as_map().is_some_and(|metadata| metadata.get("labels").is_some()))
}

/// The labels that a pod has once it is in this subset.
pub(crate) fn labels_in(subset: Subset, labels: &Labels) -> Labels {
    let only_metadata = |metadata: Value| Value::from_iter([("metadata", metadata)]);
    let patched = subset.patch().and_then(|patch| patch.get("metadata").present()).and_then(|metadata| {
        pod::patched(&only_metadata(Value::from_iter([("labels", labels.0.clone())])), &only_metadata(metadata.clone()))
            .ok()
    });
    patched.map_or_else(|| labels.clone(), |pod| Labels(pod.at("metadata.labels").clone()))
}

/// Why no pod can be made with a patch.
pub(crate) enum Breakage {
    DoesNotApply(PatchError),
    /// The name of a container that the template lacks, and that the patch gives no image.
    NoImage(Text),
}

pub(crate) fn breakage(template: &Value, patch: &Value) -> Option<Breakage> {
    let containers = |pod: &Value| ["containers", "initContainers"].map(|key| pod.get("spec").get(key).clone());
    let patched = match pod::patched(template, patch) {
        Ok(patched) => containers(&patched),
        Err(error) => return Some(Breakage::DoesNotApply(error)),
    };
    patched.iter().zip(containers(template)).find_map(|(patched, original)| {
        let is_new =
            |container: &&Value| original.items().iter().all(|known| known.get("name") != container.get("name"));
        let mut imageless = patched.items().iter().filter(|container| container.get("image").str().is_empty());
        imageless.find(is_new).map(|container| Breakage::NoImage(container.get("name").text()))
    })
}
