//! From bytes to objects: a framer streams a file in batches of documents, and each batch is read by itself.

mod document;
mod framer;
mod header;
mod secrets;

pub use framer::{Batch, Framer};
pub use secrets::{Redacted, without_secrets};

use crate::model::Input;
use crate::value::Text;

/// A file that is about to be read.
#[derive(Clone, Debug)]
pub struct File {
    /// What findings call it.
    pub name: Text,
    /// The namespace of its objects that name none.
    pub namespace: Text,
    /// The user did not name it, so it may well be no manifest at all.
    pub found_in_folder: bool,
    /// Whether the text of objects that a cluster has stored is kept. See [`crate::Question::needs_text`].
    pub keeps_text: bool,
}

impl File {
    /// A file that the user named, with `default` as its namespace.
    pub fn named(name: &str) -> Self {
        Self { name: name.into(), namespace: "default".into(), found_in_folder: false, keeps_text: true }
    }

    /// What an API server sent. It has no name, since no finding can point into it and no fix can edit it.
    pub fn cluster() -> Self {
        Self::named("")
    }
}

impl Input {
    /// Reads YAML or JSON that is already in memory. [`Framer`] streams what is not.
    pub fn from_text(file: File, text: &str) -> Self {
        let mut input = Self::default();
        input.extend(Framer::new(file, text.as_bytes()).flatten().map(|batch| batch.parse()));
        input
    }
}
