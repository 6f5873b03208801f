//! Kruise reads a patched pod's keys in any case, so `mountpath` is `mountPath` to it.

use crate::shape::Shape;
use crate::value::{Map, Text, Value};

/// The key that `written` stands for, with its shape.
fn meant(shape: &Shape, written: &str) -> Option<&'static (&'static str, Shape)> {
    shape.keys().iter().find(|(key, _)| key.eq_ignore_ascii_case(written))
}

pub(super) fn is_miscased(value: &Value, shape: &Shape) -> bool {
    let differs = |(written, inner): &(Text, Value)| {
        meant(shape, written).is_some_and(|(key, shape)| key != written || is_miscased(inner, shape))
    };
    value.entries().iter().any(differs) || value.items().iter().any(|item| is_miscased(item, shape))
}

/// `value` with each key as the schema spells it. Of two spellings, the later in the order of bytes counts, and two
/// mappings are joined.
pub(super) fn respelt(value: &Value, shape: &Shape) -> Value {
    match value {
        Value::List(items) => items.iter().map(|item| respelt(item, shape)).collect(),
        Value::Map(map) if !shape.keys().is_empty() => {
            let mut object = Value::Map(Map::default());
            for (written, inner) in map.sorted() {
                let Some((key, shape)) = meant(shape, written) else { continue };
                let slot = object.entry(key);
                *slot = match (&*slot, respelt(inner, shape)) {
                    (Value::Map(earlier), Value::Map(later)) => {
                        let both: Map = earlier.entries().iter().chain(later.entries()).cloned().collect();
                        both.sorted().into_iter().cloned().collect()
                    }
                    (_, later) => later,
                };
            }
            object
        }
        _ => value.clone(),
    }
}
