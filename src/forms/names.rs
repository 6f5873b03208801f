//! The forms of name that Kubernetes knows.

use crate::field::{Faults, Field};
use crate::words::quoted;

/// A form of name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Name {
    DnsLabel,
    DnsSubdomain,
    /// A label's or an annotation's key.
    Qualified,
    LabelValue,
}

impl Name {
    pub fn fits(self, text: &str) -> bool {
        let lower = |byte: u8| byte.is_ascii_lowercase() || byte.is_ascii_digit();
        let dns_word = |word: &str| is_word(word, lower, |byte| byte == b'-');
        let label_word = |word: &str| word.len() <= 63 && is_label_word(word);
        match self {
            Self::DnsLabel => text.len() <= 63 && dns_word(text),
            Self::DnsSubdomain => text.len() <= 253 && text.split(['.']).all(dns_word),
            Self::Qualified => match text.split_once(['/']) {
                Some((prefix, name)) => Self::DnsSubdomain.fits(prefix) && label_word(name),
                None => label_word(text),
            },
            Self::LabelValue => text.is_empty() || label_word(text),
        }
    }

    /// Records a fault at `at` unless `text` has this form.
    pub fn check(self, text: &str, at: &Field, faults: &mut Faults) {
        if self.fits(text) {
            return;
        }
        let (what, hint) = match self {
            Self::DnsLabel => ("DNS label", "use up to 63 lower-case letters, digits and inner `-`"),
            Self::DnsSubdomain => ("DNS subdomain", "use up to 253 lower-case letters, digits and inner `-` or `.`"),
            Self::Qualified => ("key", "use up to 63 letters, digits and inner `-_.`, after an optional `dns.prefix/`"),
            Self::LabelValue => ("label value", "use up to 63 letters, digits and inner `-_.`, or nothing"),
        };
        faults.add(at, format!("{} is not a valid {what}", quoted(text)), hint);
    }
}

/// Whether `text` is letters and digits, with `-`, `_` or `.` only between them.
pub(crate) fn is_label_word(text: &str) -> bool {
    is_word(text, |byte| byte.is_ascii_alphanumeric(), |byte| matches!(byte, b'-' | b'_' | b'.'))
}

fn is_word(text: &str, is_letter: impl Fn(u8) -> bool, is_joiner: impl Fn(u8) -> bool) -> bool {
    let bytes = text.as_bytes();
    [bytes.first(), bytes.last()].iter().all(|end| end.is_some_and(|byte| is_letter(*byte)))
        && bytes.iter().all(|byte| is_letter(*byte) || is_joiner(*byte))
}
