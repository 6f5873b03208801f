//! What an unquoted YAML scalar means to kubectl, which reads YAML 1.1.

use crate::value::Value;

/// Nothing if it is the string that it looks like.
pub(crate) fn resolve(text: &str) -> Option<Value> {
    match text {
        "" | "~" | "null" | "Null" | "NULL" => Some(Value::Null),
        "y" | "Y" | "yes" | "Yes" | "YES" | "true" | "True" | "TRUE" | "on" | "On" | "ON" => Some(true.into()),
        "n" | "N" | "no" | "No" | "NO" | "false" | "False" | "FALSE" | "off" | "Off" | "OFF" => Some(false.into()),
        _ if text.starts_with(|c: char| c.is_ascii_digit() || matches!(c, '+' | '-' | '.')) => {
            number(&text.replace('_', ""))
        }
        _ => None,
    }
}

fn number(text: &str) -> Option<Value> {
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    let (radix, digits) = match unsigned.split_at_checked(2) {
        Some(("0x" | "0X", digits)) => (16, digits),
        Some(("0o" | "0O", digits)) => (8, digits),
        Some(("0b" | "0B", digits)) => (2, digits),
        _ if unsigned.starts_with('0') => (8, unsigned),
        _ => (10, unsigned),
    };
    if let Some(size) = i64::from_str_radix(digits, radix).ok().filter(|_| !digits.starts_with(['+', '-'])) {
        return Some(Value::Int(if text.starts_with('-') { -size } else { size }));
    }
    text.parse().ok().filter(|number: &f64| number.is_finite()).map(Value::number_from_file)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_read_as_kubectl_reads_them() {
        for (text, number) in [("0644", 420), ("1_000", 1000), ("-0x1f", -31), ("1.0", 1), ("1e3", 1000), ("08", 8)] {
            assert_eq!(resolve(text), Some(Value::Int(number)), "{text}");
        }
        for text in ["1.2.3", "25%", "-", "+inf", "--5", "0x", "2027-01-02", "500m"] {
            assert_eq!(resolve(text), None);
        }
        assert_eq!(resolve("0.5"), Some(Value::Float(0.5)));
    }
}
