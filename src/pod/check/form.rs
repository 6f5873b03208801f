//! The forms of text that only pods have.

use std::net::IpAddr;

use crate::field::{Faults, Field};
use crate::words::quoted;

#[derive(Clone, Copy)]
pub(super) enum Form {
    PortName,
    EnvName,
    DataKey,
    Header,
    Ip,
    Sysctl,
    /// A path without `..`.
    Path,
    AbsolutePath,
    RelativePath,
    /// The path of a file in a volume, where the kubelet keeps names that start with `..` for itself.
    FilePath,
}

impl Form {
    fn fits(self, text: &str) -> bool {
        let made_of = |others: &[u8]| {
            !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || others.contains(&byte))
        };
        let is_file_name = || made_of(b"-_.") && text != "." && !text.starts_with("..");
        let is_word = |word: &str, joiners: &[char]| {
            !word.is_empty()
                && word.trim_matches(joiners) == word
                && word.chars().all(|c| c.is_ascii_lowercase() || c.is_ascii_digit() || joiners.contains(&c))
        };
        match self {
            Self::PortName => {
                text.len() <= 15
                    && text.split('-').all(|word| is_word(word, &[]))
                    && text.bytes().any(|byte| byte.is_ascii_lowercase())
            }
            Self::EnvName => is_file_name() && !text.starts_with(|c: char| c.is_ascii_digit()),
            Self::DataKey => is_file_name() && text.len() <= 253,
            Self::Header => made_of(b"-"),
            Self::Ip => without_leading_zeros(text).parse::<IpAddr>().is_ok(),
            Self::Sysctl => text.len() <= 253 && text.split(['.', '/']).all(|word| is_word(word, &['-', '_'])),
            Self::Path => text.split('/').all(|part| part != ".."),
            Self::AbsolutePath => text.starts_with('/'),
            Self::RelativePath => Self::Path.fits(text) && !text.starts_with('/'),
            Self::FilePath => Self::RelativePath.fits(text) && !text.starts_with(".."),
        }
    }

    pub fn check(self, text: &str, at: &Field, faults: &mut Faults) {
        if self.fits(text) {
            return;
        }
        let (what, hint) = match self {
            Self::PortName => (
                "port name",
                "use up to 15 lower-case letters, digits and inner `-`, with a letter; write a number without quotes",
            ),
            Self::EnvName => ("variable name", "use letters, digits and `-_.`, and no digit first"),
            Self::DataKey => ("key", "use up to 253 letters, digits and `-_.`"),
            Self::Header => ("header name", "use letters, digits and `-`"),
            Self::Ip => ("IP address", "write an IPv4 or IPv6 address"),
            Self::Sysctl => ("sysctl name", "use lower-case words joined by `.` or `/`"),
            Self::Path => ("path", "leave out `..`"),
            Self::AbsolutePath => ("absolute path", "start it with `/`"),
            Self::RelativePath | Self::FilePath => ("relative path", "leave out `..` and a leading `/`"),
        };
        faults.add(at, format!("{} is not a valid {what}", quoted(text)), hint);
    }
}

/// Kubernetes allows them in an address, and the standard parser does not.
fn without_leading_zeros(text: &str) -> String {
    let trimmed = text.split_inclusive(['.', ':']).flat_map(|group| {
        let rest = group.trim_start_matches('0');
        let was_zero = rest != group && !rest.starts_with(|c: char| c.is_ascii_hexdigit());
        [if was_zero { "0" } else { "" }, rest]
    });
    trimmed.collect()
}
