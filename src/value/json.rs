//! Values to and from serde, keeping only what a mask asks for.

use std::fmt;

use serde::de::{DeserializeSeed, Error, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{Interner, Text, Value, is_key};

/// The part of a value that is worth building. A mask passes through lists to their items.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Mask {
    /// Everything.
    All,
    /// Only these keys.
    Only(&'static [(&'static str, Mask)]),
    /// Everything but this key.
    Without(&'static str),
    /// Everything, but of this key only what its mask keeps.
    Narrowing(&'static str, &'static Mask),
    /// Everything until `apiVersion` and `kind` have been seen side by side, and then what the function returns for them.
    ByKind(fn(&str, &str) -> &'static Mask),
}

impl Mask {
    fn under(&self, key: &str) -> Option<&'static Self> {
        match *self {
            Self::Narrowing(name, mask) if key == name => Some(mask),
            Self::Without(name) if key == name => None,
            Self::Only(keys) => keys.iter().find(|(name, _)| is_key(key, name)).map(|(_, mask)| mask),
            _ => Some(&Self::All),
        }
    }

    /// The dotted paths that this mask keeps.
    pub(crate) fn paths(self) -> Vec<String> {
        let Self::Only(keys) = self else { return Vec::new() };
        let beneath = |(key, mask): &(&str, Mask)| match mask {
            Self::Only(_) => mask.paths().iter().map(|path| format!("{key}.{path}")).collect(),
            _ => vec![key.to_string()],
        };
        keys.iter().flat_map(beneath).collect()
    }
}

/// Stacks on which unfinished collections wait, so that each is allocated once, at its final size.
#[derive(Default)]
pub(crate) struct Scratch {
    items: Vec<Value>,
    entries: Vec<(Text, Value)>,
    pub strings: Interner,
    /// For a copy of the text that is parsed.
    pub buffer: Vec<u8>,
}

impl Scratch {
    pub fn for_many_objects() -> Self {
        Self { strings: Interner::remembering(), ..Self::default() }
    }
}

/// Builds the masked part of a value.
pub(crate) struct Masked<'a> {
    pub mask: &'a Mask,
    /// Turns a number with a fraction or an exponent into a value.
    pub float: fn(f64) -> Value,
    pub scratch: &'a mut Scratch,
}

impl<'a> Masked<'a> {
    fn with(&mut self, mask: &'a Mask) -> Masked<'_> {
        Masked { mask, float: self.float, scratch: self.scratch }
    }
}

impl<'de> DeserializeSeed<'de> for Masked<'_> {
    type Value = Value;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Value, D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Masked<'_> {
    type Value = Value;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a JSON value")
    }

    fn visit_unit<E: Error>(self) -> Result<Value, E> {
        Ok(Value::Null)
    }

    fn visit_bool<E: Error>(self, flag: bool) -> Result<Value, E> {
        Ok(flag.into())
    }

    fn visit_i64<E: Error>(self, number: i64) -> Result<Value, E> {
        Ok(number.into())
    }

    fn visit_u64<E: Error>(self, number: u64) -> Result<Value, E> {
        Ok(i64::try_from(number).map_or(Value::Float(number as f64), Value::Int))
    }

    fn visit_f64<E: Error>(self, number: f64) -> Result<Value, E> {
        Ok((self.float)(number))
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<Value, E> {
        Ok(self.scratch.strings.text(text).into())
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut list: A) -> Result<Value, A::Error> {
        let start = self.scratch.items.len();
        while let Some(item) = list.next_element_seed(self.with(self.mask))? {
            self.scratch.items.push(item);
        }
        Ok(self.scratch.items.drain(start..).collect())
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<Value, A::Error> {
        let start = self.scratch.entries.len();
        while let Some(kept) = map.next_key_seed(KeptKey(self.mask, &mut self.scratch.strings))? {
            let Some((key, mask)) = kept else {
                map.next_value::<IgnoredAny>()?;
                continue;
            };
            let value = map.next_value_seed(self.with(mask))?;
            self.scratch.entries.push((key, value));
            if let Mask::ByKind(mask_for) = self.mask
                && let Some([.., (first_key, first), (second_key, second)]) = self.scratch.entries.get(start..)
            {
                match (first_key.as_str(), second_key.as_str()) {
                    ("apiVersion", "kind") => self.mask = mask_for(first.str(), second.str()),
                    ("kind", "apiVersion") => self.mask = mask_for(second.str(), first.str()),
                    _ => {}
                }
            }
        }
        Ok(self.scratch.entries.drain(start..).collect())
    }
}

/// Reads a key, and copies it only if the mask keeps it.
struct KeptKey<'a>(&'a Mask, &'a mut Interner);

impl<'de> DeserializeSeed<'de> for KeptKey<'_> {
    type Value = Option<(Text, &'static Mask)>;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Self::Value, D::Error> {
        deserializer.deserialize_str(self)
    }
}

impl Visitor<'_> for KeptKey<'_> {
    type Value = Option<(Text, &'static Mask)>;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a key")
    }

    fn visit_str<E: Error>(self, key: &str) -> Result<Self::Value, E> {
        Ok(self.0.under(key).map(|mask| (self.1.text(key), mask)))
    }
}

impl Value {
    pub(crate) fn masked<'de, D: Deserializer<'de>>(mask: Mask, deserializer: D) -> Result<Self, D::Error> {
        let scratch =
            &mut Scratch { items: Vec::with_capacity(8), entries: Vec::with_capacity(24), ..Scratch::default() };
        Masked { mask: &mask, float: Self::Float, scratch }.deserialize(deserializer)
    }
}

impl<'de> Deserialize<'de> for Value {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::masked(Mask::All, deserializer)
    }
}

impl Serialize for Value {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Null => serializer.serialize_unit(),
            Self::Bool(flag) => serializer.serialize_bool(*flag),
            Self::Int(number) => serializer.serialize_i64(*number),
            Self::Float(number) => serializer.serialize_f64(*number),
            Self::Text(text) => serializer.serialize_str(text),
            Self::List(items) => serializer.collect_seq(items.iter()),
            Self::Map(map) => serializer.collect_map(map.entries().iter().map(|(key, value)| (key, value))),
        }
    }
}

impl std::str::FromStr for Value {
    type Err = serde_json::Error;

    /// Parses JSON.
    fn from_str(json: &str) -> Result<Self, Self::Err> {
        serde_json::from_str(json)
    }
}

/// Compact JSON.
impl fmt::Display for Value {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&serde_json::to_string(self).map_err(|_| fmt::Error)?)
    }
}
