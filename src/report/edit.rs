//! The edit that a finding offers.

use serde::{Deserialize, Serialize};

use crate::text::Position;
use crate::value::Text;

/// An edit of one file that cures a finding and brings no other.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Fix {
    /// What it does.
    pub title: String,
    /// Which file it changes. That need not be the finding's.
    pub file: Text,
    /// In the order of the file. They do not overlap.
    pub edits: Vec<TextEdit>,
}

/// Text to put in place of a range.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct TextEdit {
    /// The first character to go.
    pub start: Position,
    /// Just past the last.
    pub end: Position,
    /// What comes instead, with the file's own line ends.
    pub text: String,
}
