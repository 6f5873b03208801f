//! Where an object came from, and the text that it was read from.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::parse;
use crate::field::Step;
use crate::value::{Mask, Scratch, Text, Value};

/// A place in a file. Both numbers start at 1, and a column counts characters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Position {
    /// The line.
    pub line: usize,
    /// The column.
    pub column: usize,
}

impl Position {
    pub(crate) const START: Self = Self { line: 1, column: 1 };

    /// The position that is reached from this one through `text`.
    pub(crate) fn after(self, text: &[u8]) -> Self {
        let characters = |bytes: &[u8]| bytes.iter().filter(|byte| **byte & 0xc0 != 0x80).count();
        match memchr::memrchr(b'\n', text) {
            Some(last) => Self {
                line: self.line + memchr::memchr_iter(b'\n', text).count(),
                column: characters(text.split_at(last).1),
            },
            None => Self { column: self.column + characters(text), ..self },
        }
    }

    /// Where `inner`, which counts from this position, lies in the file.
    pub(crate) fn offset_by(self, inner: Self) -> Self {
        match inner.line {
            0 | 1 => Self { column: self.column + inner.column.saturating_sub(1), ..self },
            line => Self { line: self.line + line - 1, column: inner.column },
        }
    }
}

/// Where an object came from.
#[derive(Clone, Debug)]
pub(crate) struct Origin {
    pub file: Text,
    /// Of its document, which a small `List` shares among its items.
    pub start: Position,
    /// Kept only for kinds that a finding can point into, or that are read again in full.
    pub source: Option<Arc<Source>>,
    /// The way from the document to the object.
    pub within: Vec<Step>,
}

/// The text of a document. It is seldom needed and a pipe cannot be read twice, so it is kept, compressed.
#[derive(Debug)]
pub(crate) struct Source {
    packed: Box<[u8]>,
    pub is_json: bool,
    /// It also holds a Secret, so none of it may be shown.
    pub confidential: bool,
    /// A pointer, so that a program which reads no files, as the policy does, links no YAML parser.
    parse: fn(&str, bool) -> Option<Value>,
}

impl Source {
    pub fn new(text: &str, is_json: bool, confidential: bool) -> Self {
        Self {
            packed: lz4_flex::block::compress_prepend_size(text.as_bytes()).as_slice().into(),
            is_json,
            confidential,
            parse: |text, is_json| parse(text, is_json.then_some(Mask::All), &mut Scratch::default()).ok(),
        }
    }

    pub fn text(&self) -> String {
        let bytes = lz4_flex::block::decompress_size_prepended(&self.packed).unwrap_or_default();
        String::from_utf8(bytes).unwrap_or_default()
    }
}

impl Origin {
    /// The object with every field, read again from its text.
    pub fn reread(&self) -> Option<Value> {
        self.read_from(&self.source.as_ref()?.text())
    }

    /// The object as it would be if `text` were its document.
    pub fn read_from(&self, text: &str) -> Option<Value> {
        let source = self.source.as_ref()?;
        let document = (source.parse)(text, source.is_json)?;
        let object = self.within.iter().try_fold(&document, |value, step| match step {
            Step::Key(key) => value.get(key).present(),
            Step::Index(index) => value.items().get(*index),
        });
        object.cloned()
    }
}
