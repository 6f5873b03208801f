//! The JSON-shaped tree that every reader produces and every view is taken from.
//!
//! Look-ups never fail: what is absent or has another type reads as null, empty or `None`, so a view needs no
//! error handling, and [`crate::shape`] alone decides what is a fault.

mod interner;
mod json;
mod map;

use std::sync::Arc;

use jiff::Timestamp;

pub(crate) use interner::Interner;
pub(crate) use json::{Mask, Masked, Scratch};
pub use map::Map;
pub(crate) use map::is_key;

/// A string that is cheap to clone, and needs no allocation when it is short.
pub type Text = ecow::EcoString;

/// A JSON value. Clones share their content until one of them is changed.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Value {
    /// Null, or absent.
    #[default]
    Null,
    /// A boolean.
    Bool(bool),
    /// A whole number.
    Int(i64),
    /// Any other number.
    Float(f64),
    /// A string.
    Text(Text),
    /// A list.
    List(Arc<[Value]>),
    /// A mapping.
    Map(Map),
}

static NULL: Value = Value::Null;

impl Value {
    /// The value under `key`, or null.
    pub fn get(&self, key: &str) -> &Value {
        self.as_map().and_then(|map| map.get(key)).unwrap_or(&NULL)
    }

    /// The value at a dotted path such as `spec.template.metadata`, or null. A number steps into a list.
    pub fn at(&self, path: &str) -> &Value {
        // On steps this short, a set of one character is searched faster than the character.
        path.split(['.']).fold(self, |value, step| match value {
            Self::List(items) => step.parse().ok().and_then(|index: usize| items.get(index)).unwrap_or(&NULL),
            _ => value.get(step),
        })
    }

    /// Whether `key` holds anything but null.
    pub fn has(&self, key: &str) -> bool {
        !self.get(key).is_null()
    }

    /// Whether this is null or absent.
    pub fn is_null(&self) -> bool {
        matches!(self, Self::Null)
    }

    /// This value, unless it is null or absent.
    pub fn present(&self) -> Option<&Value> {
        (!self.is_null()).then_some(self)
    }

    /// Whether this is the boolean `true`.
    pub fn is_true(&self) -> bool {
        matches!(self, Self::Bool(true))
    }

    /// The string, if this is one.
    pub fn as_str(&self) -> Option<&str> {
        match self {
            Self::Text(text) => Some(text),
            _ => None,
        }
    }

    /// The string, or an empty one.
    pub fn str(&self) -> &str {
        self.as_str().unwrap_or_default()
    }

    /// The string to keep, or an empty one.
    pub fn text(&self) -> Text {
        match self {
            Self::Text(text) => text.clone(),
            _ => Text::new(),
        }
    }

    /// The whole number, if this is one.
    pub fn int(&self) -> Option<i64> {
        match self {
            Self::Int(number) => Some(*number),
            _ => None,
        }
    }

    /// The whole number, if it fits the API's 32 bits. Sums of such numbers cannot overflow an `i64`.
    pub fn int32(&self) -> Option<i64> {
        self.int().filter(|number| i32::try_from(*number).is_ok())
    }

    /// The time, if this is one in RFC 3339, the only form that the API takes. jiff's parser takes more, and its
    /// errors alone would be a fifth of the policy module.
    pub(crate) fn time(&self) -> Option<Timestamp> {
        let time = chrono::DateTime::parse_from_rfc3339(self.as_str()?).ok()?;
        Timestamp::from_microsecond(time.timestamp_micros()).ok()
    }

    /// The mapping, if this is one.
    pub fn as_map(&self) -> Option<&Map> {
        match self {
            Self::Map(map) => Some(map),
            _ => None,
        }
    }

    /// The items of a list; none for anything else.
    pub fn items(&self) -> &[Value] {
        match self {
            Self::List(items) => items,
            _ => &[],
        }
    }

    /// The entries of a mapping as written, repeats included; none for anything else.
    pub fn entries(&self) -> &[(Text, Value)] {
        self.as_map().map_or(&[], Map::entries)
    }

    /// The value under `key`, to change. This becomes a mapping, and gains the key, if need be.
    pub fn entry(&mut self, key: &str) -> &mut Value {
        if self.as_map().is_none() {
            *self = Self::Map(Map::default());
        }
        match self {
            Self::Map(map) => map.entry(key),
            other => other,
        }
    }

    /// The value at a dotted path of keys, to change. Missing mappings are made on the way.
    pub fn entry_at(&mut self, path: &str) -> &mut Value {
        path.split('.').fold(self, Self::entry)
    }

    /// Takes `key` out of a mapping.
    pub fn remove(&mut self, key: &str) {
        if let Self::Map(map) = self {
            map.remove(key);
        }
    }

    /// The type, as a message names it.
    pub fn type_name(&self) -> &'static str {
        match self {
            Self::Null => "null",
            Self::Bool(_) => "a boolean",
            Self::Int(_) => "an integer",
            Self::Float(_) => "a decimal number",
            Self::Text(_) => "a string",
            Self::List(_) => "a list",
            Self::Map(_) => "a mapping",
        }
    }

    /// A number as kubectl sends it: `2.0` and `1e3` leave it as integers.
    pub(crate) fn number_from_file(number: f64) -> Self {
        const EXACT: f64 = (1u64 << f64::MANTISSA_DIGITS) as f64;
        if number.fract() == 0.0 && number.abs() <= EXACT { Self::Int(number as i64) } else { Self::Float(number) }
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Self::Text(text.into())
    }
}

impl From<Text> for Value {
    fn from(text: Text) -> Self {
        Self::Text(text)
    }
}

impl From<i64> for Value {
    fn from(number: i64) -> Self {
        Self::Int(number)
    }
}

impl From<bool> for Value {
    fn from(flag: bool) -> Self {
        Self::Bool(flag)
    }
}

impl FromIterator<Value> for Value {
    fn from_iter<I: IntoIterator<Item = Value>>(items: I) -> Self {
        Self::List(items.into_iter().collect())
    }
}

impl<K: Into<Text>> FromIterator<(K, Value)> for Value {
    fn from_iter<I: IntoIterator<Item = (K, Value)>>(entries: I) -> Self {
        Self::Map(entries.into_iter().map(|(key, value)| (key.into(), value)).collect())
    }
}
