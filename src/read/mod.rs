//! From bytes to objects: a framer cuts the stream into slices, and a library parses each.

mod block;
mod brackets;
mod cut;
mod document;
mod encoding;
mod framer;
mod header;
mod list;
pub(crate) mod outline;
pub(crate) mod scalar;
mod secrets;
mod source;
mod unindent;
mod unreadable;
mod yaml;

use std::collections::BTreeSet;

pub use encoding::decode;
pub use framer::{Batch, Framer};
pub(crate) use list::list_items;
pub use secrets::{Redacted, without_secrets};
pub use source::Position;
pub(crate) use source::{Origin, Source};
use unreadable::{SyntaxError, Unreadable};

use crate::model::{Kind, Object};
use crate::report::Finding;
use crate::value::{Mask, Scratch, Text, Value};

/// In bytes, as written and with its aliases expanded. etcd stores at most 1.5 MiB.
const LARGEST_OBJECT: usize = 16 << 20;
const DEEPEST_NESTING: usize = 128;
/// A YAML `List` of up to this many bytes can be parsed whole, so that its items can share anchors.
const LARGEST_WHOLE_LIST: usize = 1 << 20;

/// A file that is about to be read.
#[derive(Clone, Debug)]
pub struct File {
    /// What findings call it.
    pub name: Text,
    /// The namespace of its objects that name none.
    pub namespace: Text,
    /// The user did not name it, so it may well be no manifest at all.
    pub found_in_folder: bool,
}

impl File {
    /// A file that the user named, with `default` as its namespace.
    pub fn named(name: &str) -> Self {
        Self { name: name.into(), namespace: "default".into(), found_in_folder: false }
    }

    /// What an API server sent. It has no name, since no finding can point into it and no fix can edit it.
    pub fn cluster() -> Self {
        Self::named("")
    }
}

/// What was read, in its order.
#[derive(Clone, Debug, Default)]
pub struct Input {
    /// The objects that can decide something.
    pub objects: Vec<Object>,
    /// The documents that could not be read.
    pub problems: Vec<Finding>,
    /// How many Kubernetes objects were read, of whatever kind.
    pub read: usize,
    /// How many files and documents were not Kubernetes objects.
    pub skipped: usize,
    /// The kinds that a cluster withheld. What depends on them is not checked.
    pub unread: BTreeSet<Kind>,
}

impl Input {
    /// Reads YAML or JSON that is already in memory. [`Framer`] streams what is not.
    pub fn from_text(file: File, text: &str) -> Self {
        let mut input = Self::default();
        input.extend(Framer::new(file, text.as_bytes()).flatten().map(|batch| batch.parse()));
        input
    }
}

impl Extend<Input> for Input {
    fn extend<I: IntoIterator<Item = Input>>(&mut self, parts: I) {
        for part in parts {
            self.objects.extend(part.objects);
            self.problems.extend(part.problems);
            self.read += part.read;
            self.skipped += part.skipped;
            self.unread.extend(part.unread);
        }
    }
}

impl FromIterator<Object> for Input {
    fn from_iter<I: IntoIterator<Item = Object>>(objects: I) -> Self {
        let objects: Vec<_> = objects.into_iter().collect();
        Self { read: objects.len(), objects, ..Self::default() }
    }
}

/// A document that is neither YAML nor JSON.
#[derive(Clone, Debug, thiserror::Error)]
#[error("line {}, column {}: {cause}", position.line, position.column)]
pub struct ParseError {
    position: Position,
    cause: String,
}

/// Parses one YAML or JSON document that is no manifest, such as a settings file.
pub fn parse_document(text: &str) -> Result<Value, ParseError> {
    let text = text.trim_start_matches('\u{feff}');
    let parsed = if text.len() > LARGEST_OBJECT {
        Err(SyntaxError { why: Unreadable::TooLarge, position: Position::START })
    } else {
        document::parse(text, text.trim_start().starts_with('{').then_some(Mask::All), &mut Scratch::default())
    };
    parsed.map_err(|error| ParseError { position: error.position, cause: error.why.to_string() })
}
