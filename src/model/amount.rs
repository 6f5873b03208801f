//! A number of pods, or a percentage of them.

use std::fmt;

use crate::value::{Text, Value};
use crate::words::quoted;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Amount {
    Count(i64),
    Percent(i64),
    /// A string that no controller can read.
    Malformed(Text),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Round {
    Up,
    Down,
}

impl Amount {
    /// Reads it as the controllers do, which is more leniently than validation.
    pub fn new(value: &Value) -> Option<Self> {
        let percent = value.str().strip_suffix('%').and_then(|number| number.parse::<i32>().ok());
        Some(match (value.present()?, value.int32(), percent) {
            (_, Some(count), _) => Self::Count(count),
            (_, _, Some(percent)) => Self::Percent(percent.into()),
            (Value::Text(text), ..) => Self::Malformed(text.clone()),
            (other, ..) => Self::Malformed(other.to_string().into()),
        })
    }

    /// How many pods this is out of `total`; nothing if it is malformed. It stays within 32 bits or `total`.
    pub fn of(&self, total: i64, round: Round) -> Option<i64> {
        match self {
            Self::Count(count) => Some(*count),
            Self::Percent(percent) => {
                let carry = if round == Round::Up { 99 } else { 0 };
                let largest = total.abs().max(i32::MAX.into());
                Some(percent.saturating_mul(total).saturating_add(carry).div_euclid(100).clamp(-largest, largest))
            }
            Self::Malformed(_) => None,
        }
    }
}

impl fmt::Display for Amount {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Count(count) => write!(formatter, "{count}"),
            Self::Percent(percent) => write!(formatter, "{percent}%"),
            Self::Malformed(text) => write!(formatter, "\"{}\"", quoted(text).trim_matches(['`', '"'])),
        }
    }
}
