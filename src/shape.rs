//! Schemas as tables, and the check of a value against one: what a cluster refuses while it decodes.

use crate::field::{Faults, Field};
use crate::quantity::Quantity;
use crate::value::{Value, is_key};
use crate::words::{misspelt, quoted, suggestion};

/// The keys of an object, each with its shape.
pub type Keys = &'static [(&'static str, Shape)];

/// What a value must look like. Null fits every shape but [`Shape::Required`]: a cluster reads it as absent.
#[derive(Clone, Copy, Debug)]
pub enum Shape {
    /// Anything.
    Any,
    /// A boolean.
    Bool,
    /// An integer of 32 bits.
    Int32,
    /// An integer of 64 bits.
    Int64,
    /// A string.
    Str,
    /// An integer of 32 bits, or a string.
    IntOrStr,
    /// An amount such as `500m` or `1Gi`, as a string or a number.
    Quantity,
    /// One of these strings.
    OneOf(&'static [&'static str]),
    /// A list of this shape.
    List(&'static Shape),
    /// A list that a patch merges into, pairing items by this key, or by their value if the key is empty.
    Keyed(&'static str, &'static Shape),
    /// A mapping from any keys to this shape.
    MapOf(&'static Shape),
    /// A mapping with these keys.
    Object(Keys),
    /// This shape, which may not be absent.
    Required(&'static Shape),
    /// This shape, where a zero, `false` or empty value means something other than an absent one.
    Optional(&'static Shape),
    /// This shape, and what the API puts in its absence, given the object around it.
    Defaulted(&'static Shape, fn(&Value) -> Value),
}

/// What to make of a key that the schema lacks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UnknownKeys {
    /// A fault, as `kubectl apply` has it. So is a key that is written twice.
    Refuse,
    /// Nothing: a newer cluster may know it.
    Ignore,
}

impl Shape {
    /// Records every way in which `value`, which stands at `at`, departs from this shape.
    pub fn check(&self, value: &Value, at: &Field, unknown: UnknownKeys, faults: &mut Faults) {
        if let (Value::Map(map), UnknownKeys::Refuse, Self::Object(_) | Self::MapOf(_)) = (value, unknown, self) {
            for key in map.repeated_keys() {
                let message = format!("{} is written more than once", quoted(key));
                faults.add(&at.key(key), message, "keep one of them").rule("duplicate-key");
            }
        }
        match (self, value) {
            (Self::Required(shape) | Self::Optional(shape) | Self::Defaulted(shape, _), _) => {
                shape.check(value, at, unknown, faults);
            }
            (Self::Quantity, Value::Text(text)) if Quantity::parse(text).is_none() => {
                let hint = "write a number and a suffix such as `m`, `k`, `M`, `G`, `Ki`, `Mi` or `Gi`";
                faults.add(at, format!("{} is not a quantity", quoted(text)), hint);
            }
            (Self::OneOf(names), Value::Text(text)) if !names.contains(&text.as_str()) => {
                let hint = suggestion(text, names.iter().copied().filter(|name| !name.is_empty()));
                faults.add(at, format!("{} is not a known value", quoted(text)), hint);
            }
            (Self::Int32 | Self::IntOrStr, Value::Int(number)) if value.int32().is_none() => {
                faults.add(at, format!("{number} does not fit in 32 bits"), "use at most 2147483647");
            }
            (Self::List(shape) | Self::Keyed(_, shape), Value::List(items)) => {
                for (index, item) in items.iter().enumerate() {
                    shape.check(item, &at.index(index), unknown, faults);
                }
            }
            (Self::MapOf(shape), Value::Map(map)) => {
                for (key, item) in map.entries() {
                    shape.check(item, &at.key(key), unknown, faults);
                }
            }
            (Self::Object(keys), Value::Map(_)) => check_object(keys, value, at, unknown, faults),
            (Self::Any, _)
            | (_, Value::Null)
            | (Self::Bool, Value::Bool(_))
            | (Self::Quantity, Value::Int(_) | Value::Float(_) | Value::Text(_))
            | (Self::Int32 | Self::Int64 | Self::IntOrStr, Value::Int(_))
            | (Self::Str | Self::IntOrStr | Self::OneOf(_), Value::Text(_)) => {}
            _ => {
                let message = format!("expected {}, found {}", self.name(), value.type_name());
                faults.add(at, message, self.type_hint(value)).rule("wrong-type");
            }
        }
    }

    /// The shape of `key`, if this is an object that has it.
    pub fn key(&self, key: &str) -> Option<&'static Shape> {
        self.keys().iter().find(|(name, _)| *name == key).map(|(_, shape)| shape)
    }

    /// The keys of this object, or of this list's items.
    pub fn keys(&self) -> Keys {
        match self.bare() {
            Self::Object(keys) => keys,
            Self::List(shape) | Self::Keyed(_, shape) => shape.keys(),
            _ => &[],
        }
    }

    /// This shape, without what it says about absence.
    pub fn bare(&self) -> &Self {
        match self {
            Self::Required(shape) | Self::Optional(shape) | Self::Defaulted(shape, _) => shape.bare(),
            _ => self,
        }
    }

    /// The shape, as a message names it.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Any => "any value",
            Self::Bool => "a boolean",
            Self::Int32 | Self::Int64 => "an integer",
            Self::Str | Self::OneOf(_) => "a string",
            Self::IntOrStr => "an integer or a string",
            Self::Quantity => "a quantity",
            Self::List(_) | Self::Keyed(..) => "a list",
            Self::MapOf(_) | Self::Object(_) => "a mapping",
            Self::Required(shape) | Self::Optional(shape) | Self::Defaulted(shape, _) => shape.name(),
        }
    }

    fn type_hint(&self, found: &Value) -> String {
        match (self, found) {
            (Self::Str, Value::Bool(_) | Value::Int(_) | Value::Float(_)) => "put the value in quotes".to_owned(),
            (Self::Bool | Self::Int32 | Self::Int64, Value::Text(_)) => format!("write {} without quotes", self.name()),
            (Self::List(_) | Self::Keyed(..), _) => "start each item with `- `".to_owned(),
            _ => format!("write {}", self.name()),
        }
    }
}

fn check_object(keys: Keys, object: &Value, at: &Field, unknown: UnknownKeys, faults: &mut Faults) {
    for (key, value) in object.entries() {
        match keys.iter().find(|(name, _)| is_key(key, name)) {
            Some((_, shape)) => shape.check(value, &at.key(key), unknown, faults),
            None if unknown == UnknownKeys::Ignore => {}
            None => {
                let hint = suggestion(key, keys.iter().map(|(name, _)| *name));
                let fault = faults.add(&at.key(key), format!("unknown field {}", quoted(key)), hint);
                fault.rule("unknown-field");
                fault.meant = misspelt(key, keys.iter().map(|(name, _)| *name));
            }
        }
    }
    for (name, shape) in keys {
        if matches!(shape, Shape::Required(_)) && !object.has(name) {
            let hint = format!("add `{name}`, {}", shape.name());
            faults.add(&at.key(name), format!("`{name}` is required"), hint).rule("missing-field");
        }
    }
}
