//! A pod as it comes back out of the API's types.

use std::sync::Arc;

use super::schema::{POD, SPEC};
use crate::quantity::Quantity;
use crate::shape::Shape;
use crate::value::{Map, Text, Value};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Form {
    /// Unknown fields go.
    Decoded,
    /// Unknown fields stay, since a newer cluster stores them, and defaults are filled in.
    Stored,
}

/// The pod without unknown fields and zero values, and with canonical quantities. What has a wrong type stays.
pub(crate) fn decoded(pod: &Value) -> Value {
    Form::Decoded.value(pod, &POD)
}

pub(super) fn decoded_spec(pod: &Value) -> Value {
    Form::Decoded.value(pod.get("spec"), &SPEC)
}

/// A form of a pod template that is equal for two templates exactly when a cluster sees no change between them.
pub(crate) fn comparable(template: &Value) -> Value {
    let mut template = template.clone();
    template.remove("$patch");
    template.entry("metadata").remove("creationTimestamp");
    // The API keeps `serviceAccount` as a copy of its successor.
    let spec = template.entry("spec");
    if spec.get("serviceAccountName").str().is_empty() {
        *spec.entry("serviceAccountName") = spec.get("serviceAccount").clone();
    }
    spec.remove("serviceAccount");
    Form::Stored.value(&template, &POD)
}

/// [`comparable`] for Kruise's workloads, whose containers (but not init containers) pull `Always` by default.
pub(crate) fn comparable_in_kruise(template: &Value) -> Value {
    comparable(&with_containers(template, |container| {
        if container.get("imagePullPolicy").str().is_empty() {
            *container.entry("imagePullPolicy") = "Always".into();
        }
    }))
}

/// The pod, with each of `spec.containers` edited.
pub(super) fn with_containers(pod: &Value, edit: impl Fn(&mut Value)) -> Value {
    let mut pod = pod.clone();
    if let Value::List(containers) = pod.entry_at("spec.containers") {
        Arc::make_mut(containers).iter_mut().for_each(edit);
    }
    pod
}

impl Form {
    fn value(self, value: &Value, shape: &Shape) -> Value {
        match (shape.bare(), value) {
            (Shape::Object(_), Value::Map(_) | Value::Null) => self.object(value, shape),
            (Shape::List(item) | Shape::Keyed(_, item), Value::List(items)) => {
                items.iter().map(|value| self.value(value, item)).collect()
            }
            (Shape::MapOf(item), Value::Map(map)) => map
                .entries()
                .iter()
                .filter_map(|(key, value)| Some((key.clone(), self.map_item(value, item)?)))
                .collect(),
            (Shape::Quantity, _) => canonical(value, |amount| amount),
            (Shape::Str, Value::Null) => "".into(),
            _ => value.clone(),
        }
    }

    fn map_item(self, value: &Value, shape: &Shape) -> Option<Value> {
        match shape {
            Shape::Quantity if self == Self::Stored => Some(canonical(value, Quantity::rounded)),
            Shape::Any if self == Self::Stored && is_zero(value) => None,
            _ => Some(self.value(value, shape)),
        }
    }

    fn object(self, object: &Value, shape: &Shape) -> Value {
        let kept = |(key, value): &(Text, Value)| {
            let value = value.present()?;
            let Some(shape) = shape.key(key) else {
                return (self == Self::Stored).then(|| (key.clone(), value.clone()));
            };
            let value = self.value(value, shape);
            (keeps_zero(shape) || !is_zero(&value)).then(|| (key.clone(), value))
        };
        let mut object = Value::Map(object.entries().iter().filter_map(kept).collect::<Map>());
        for (key, shape) in shape.keys() {
            if let (Self::Stored, Shape::Defaulted(_, default)) = (self, shape)
                && !object.has(key)
                && let Some(value) = default(&object).present()
            {
                *object.entry(key) = value.clone();
            }
        }
        object
    }
}

fn canonical(value: &Value, round: fn(Quantity) -> Quantity) -> Value {
    match Quantity::of(value).filter(|amount| amount.is_exact()) {
        Some(amount) => ecow::eco_format!("{}", round(amount)).into(),
        None => value.clone(),
    }
}

fn keeps_zero(shape: &Shape) -> bool {
    matches!(shape, Shape::Optional(_) | Shape::Defaulted(Shape::Optional(_), _))
}

/// Whether the API's types cannot tell this from an absent value, unless the field is optional.
pub(super) fn is_zero(value: &Value) -> bool {
    match value {
        Value::Null | Value::Bool(false) | Value::Int(0) => true,
        Value::Text(text) => text.is_empty(),
        Value::List(items) => items.is_empty(),
        Value::Map(map) => map.entries().is_empty(),
        _ => false,
    }
}
