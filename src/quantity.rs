//! Amounts such as `500m`, `1Gi` and `5e8`.

use std::fmt;

use crate::value::Value;

/// One, in the billionths that are the API's finest step.
pub(crate) const UNIT: i128 = 1_000_000_000;
const MILLI: i128 = UNIT / 1000;
const DECIMAL: [&str; 10] = ["n", "u", "m", "", "k", "M", "G", "T", "P", "E"];
const BINARY: [&str; 7] = ["", "Ki", "Mi", "Gi", "Ti", "Pi", "Ei"];

/// An amount, and the family of suffixes that it was written in.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Quantity {
    /// Saturates near 10²⁹ units.
    pub nanos: i128,
    notation: Notation,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Notation {
    Decimal,
    Binary,
    Exponent,
}

impl Quantity {
    pub fn of(value: &Value) -> Option<Self> {
        match value {
            Value::Text(text) => Self::parse(text),
            Value::Int(number) => Some(Self { nanos: i128::from(*number) * UNIT, notation: Notation::Decimal }),
            Value::Float(number) => Self::parse(&number.to_string()),
            _ => None,
        }
    }

    pub fn parse(text: &str) -> Option<Self> {
        let text = Some(text.trim()).filter(|text| !text.is_empty())?;
        let (whole, rest) = split_digits(text.strip_prefix(['+', '-']).unwrap_or(text));
        let (fraction, suffix) = rest.strip_prefix('.').map_or(("", rest), split_digits);
        let (notation, tens, twos) = read_suffix(suffix)?;

        // Twenty digits leave room for the largest binary suffix. Later ones can only round up.
        let (mut digits, mut tens, mut inexact) = (0_u128, tens + 9 - fraction.len() as i64, false);
        for digit in whole.bytes().chain(fraction.bytes()) {
            if digits < 10_u128.pow(19) {
                digits = digits * 10 + u128::from(digit - b'0');
            } else {
                tens += 1;
                inexact |= digit != b'0';
            }
        }
        let digits = (digits + u128::from(inexact)) << twos;
        let scale = 10_u128.saturating_pow(u32::try_from(tens.unsigned_abs()).unwrap_or(u32::MAX));
        let size = if tens < 0 { digits.div_ceil(scale) } else { digits.saturating_mul(scale) };
        let largest = if notation == Notation::Binary { i128::from(i64::MAX) * UNIT } else { i128::MAX };
        let size = i128::try_from(size).map_or(largest, |size| size.min(largest));
        Some(Self { nanos: if text.starts_with('-') { -size } else { size }, notation })
    }

    /// Rounded away from zero to thousandths, as the API stores requests and limits.
    pub fn rounded(self) -> Self {
        let size = self.nanos.abs().saturating_add(MILLI - 1) / MILLI * MILLI;
        if self.is_exact() { Self { nanos: size * self.nanos.signum(), ..self } } else { self }
    }

    /// Whether the amount was small enough to be held.
    pub fn is_exact(self) -> bool {
        self.nanos.abs() != i128::MAX
    }
}

fn split_digits(text: &str) -> (&str, &str) {
    text.split_at(text.bytes().take_while(u8::is_ascii_digit).count())
}

/// The notation, and the powers of ten and of two that a suffix stands for.
fn read_suffix(suffix: &str) -> Option<(Notation, i64, usize)> {
    let among = |suffixes: &[&str]| suffixes.iter().position(|known| *known == suffix);
    if let Some(step) = among(&DECIMAL) {
        Some((Notation::Decimal, step as i64 * 3 - 9, 0))
    } else if let Some(step) = among(&BINARY) {
        Some((Notation::Binary, 0, step * 10))
    } else {
        Some((Notation::Exponent, suffix.strip_prefix(['e', 'E'])?.parse::<i32>().ok()?.into(), 0))
    }
}

/// The canonical form: no fraction, and the largest suffix of the notation that allows it.
impl fmt::Display for Quantity {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        if self.nanos == 0 {
            return formatter.write_str("0");
        }
        let binary = self.notation == Notation::Binary && self.nanos % UNIT == 0 && self.nanos.abs() >= 1024 * UNIT;
        let (mut number, base, suffixes) =
            if binary { (self.nanos / UNIT, 1024, BINARY.as_slice()) } else { (self.nanos, 1000, DECIMAL.as_slice()) };
        let mut step = 0;
        while number % base == 0 && step + 1 < suffixes.len() {
            number /= base;
            step += 1;
        }
        match (self.notation, step as i64 * 3 - 9) {
            (Notation::Exponent, exponent) if exponent != 0 => write!(formatter, "{number}e{exponent}"),
            _ => write!(formatter, "{number}{}", suffixes.get(step).unwrap_or(&"")),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn amounts_come_out_canonical() {
        let written = ["0.5", "1000m", "1024Mi", "1.5Gi", "0.5Ki", "5e8", "2000", "-.1", "0Gi", "1e-99", "9Ei"];
        let canonical = written.map(|text| Quantity::parse(text).unwrap().to_string()).join(" ");
        assert_eq!(canonical, "500m 1 1Gi 1536Mi 512 500e6 2k -100m 0 1e-9 9223372036854775807");
    }

    #[test]
    fn other_suffixes_are_refused() {
        for text in ["", "1GB", "1gi", "1K", "1 Gi", "1e", "1.2.3", "--1", "é"] {
            assert!(Quantity::parse(text).is_none(), "{text}");
        }
    }

    #[test]
    fn huge_amounts_saturate() {
        assert!(!Quantity::parse("-1e2147483647").unwrap().rounded().is_exact());
        assert!(Quantity::parse(&format!("{}Ei", "9".repeat(500))).unwrap().nanos > 0);
    }
}
