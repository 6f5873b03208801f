//! A subset's patch: the pod that it makes, and what Kruise's webhook says of it.

use super::check::check_spec;
use super::merge::{identity, merge};
use super::schema::POD;
use super::spelling::{is_miscased, respelt};
use crate::field::{Fault, Faults, Field, Step};
use crate::shape::{Shape, UnknownKeys};
use crate::value::Value;
use crate::words::printable;

/// Each fault is looked for in the patch, so their number is bounded.
const MOST_FAULTS: usize = 100;

/// Why a patch makes no pod.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub(crate) struct PatchError(String);

impl From<&Fault> for PatchError {
    fn from(Fault { place, message, .. }: &Fault) -> Self {
        Self(if place.field.is_empty() { message.clone() } else { format!("{}: {message}", printable(&place.field)) })
    }
}

/// The pod after a strategic merge of `patch`. It is well typed, but not decoded.
pub(crate) fn patched(pod: &Value, patch: &Value) -> Result<Value, PatchError> {
    let merged = merged(pod, patch, &Field::ROOT).map_err(|fault| PatchError::from(&*fault))?;
    match type_faults(&merged, &Field::ROOT).0.first() {
        Some(fault) => Err(fault.into()),
        None => Ok(merged),
    }
}

/// Records why Kruise would refuse `patch`, which stands at `at`, for a workload with this pod template.
///
/// A patch that cannot be merged or decoded is reported at `at` alone. Kruise goes on to validate what is left of
/// the pod, which only yields echoes such as a lack of containers.
pub(crate) fn check_patch(template: &Value, patch: &Value, at: &Field, faults: &mut Faults) {
    let at_patch = |mut fault: Fault| {
        fault.place.field = at.place().field;
        fault
    };
    let merged = match merged(template, patch, at) {
        Ok(merged) => merged,
        Err(fault) => return faults.0.push(at_patch(*fault)),
    };
    let mut found = Faults(type_faults(&merged, at).0.into_iter().map(at_patch).collect());
    if found.is_empty() {
        check_spec(merged.get("spec"), &at.unreported("spec"), &mut found);
    }
    for mut fault in found.0.into_iter().take(MOST_FAULTS) {
        let in_pod = fault.place.steps.split_off(at.place().steps.len());
        fault.place.steps.extend(steps_in_patch(&in_pod, &merged, patch));
        faults.0.push(fault);
    }
}

fn merged(pod: &Value, patch: &Value, at: &Field) -> Result<Value, Box<Fault>> {
    let merged = merge(pod, patch, &POD, at)?;
    Ok(if is_miscased(patch, &POD) { respelt(&merged, &POD) } else { merged })
}

fn type_faults(pod: &Value, at: &Field) -> Faults {
    let mut faults = Faults::default();
    POD.check(pod, at, UnknownKeys::Ignore, &mut faults);
    faults
}

/// Follows a path of the merged pod through the patch, for as long as the patch has it.
fn steps_in_patch<'a>(steps: &'a [Step], merged: &'a Value, patch: &'a Value) -> impl Iterator<Item = Step> {
    steps.iter().scan((merged, patch, &POD), |(merged, patch, shape), step| match step {
        Step::Key(key) => {
            (*merged, *patch) = (merged.get(key), patch.as_map()?.get(key)?);
            *shape = shape.key(key).unwrap_or(&Shape::Any);
            Some(step.clone())
        }
        Step::Index(index) => {
            *merged = merged.items().get(*index)?;
            let items = patch.items();
            let index = match shape {
                // Items may share a key, and then only their content tells them apart.
                Shape::Keyed(key, _) => items
                    .iter()
                    .rposition(|item| item == *merged)
                    .or_else(|| items.iter().position(|item| identity(item, key) == identity(merged, key)))?,
                _ => *index,
            };
            *patch = items.get(index)?;
            Some(Step::Index(index))
        }
    })
}
