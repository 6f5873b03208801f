//! Small edits that cure findings. Each is made in the user's own text, read again and checked before it is offered.

mod text;
mod verify;

use serde::{Deserialize, Serialize};

pub(crate) use verify::offer;

use crate::field::{Place, Step};
use crate::model::Meta;
use crate::read::Position;
use crate::value::{Text, Value};

/// What a rule proposes: changes to one object.
pub(crate) struct Remedy {
    pub title: String,
    object: Meta,
    edits: Vec<Edit>,
}

pub(crate) enum Edit {
    /// Changes a scalar, or adds a key and the mappings on the way to it.
    Set {
        at: Place,
        value: Value,
    },
    /// Changes a key and its scalar. A null leaves the value as it is.
    Replace {
        at: Place,
        key: Text,
        value: Value,
    },
    Append {
        at: Place,
        item: Value,
    },
    Remove {
        at: Place,
    },
}

impl Edit {
    fn steps(&self) -> &[Step] {
        let (Self::Set { at, .. } | Self::Replace { at, .. } | Self::Append { at, .. } | Self::Remove { at }) = self;
        &at.steps
    }

    /// The paths at which it may change the object.
    fn places(&self) -> impl Iterator<Item = Vec<Step>> {
        let renamed = match (self, self.steps().split_last()) {
            (Self::Replace { key, .. }, Some((_, parent))) => Some([parent, &[Step::Key(key.clone())]].concat()),
            _ => None,
        };
        std::iter::once(self.steps().to_vec()).chain(renamed)
    }
}

impl Remedy {
    pub fn new(title: impl Into<String>, object: &Meta, edits: impl IntoIterator<Item = Edit>) -> Self {
        Self { title: title.into(), object: object.clone(), edits: edits.into_iter().collect() }
    }
}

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

/// Makes fixes in the text that they were found in, and tells which were made.
///
/// A fix that touches an earlier one is left out: check the result again, and it is offered anew if it is still needed.
pub fn apply_fixes<'a>(text: &str, fixes: impl IntoIterator<Item = &'a Fix>) -> (String, Vec<&'a Fix>) {
    let line_starts: Vec<usize> =
        std::iter::once(0).chain(text.match_indices('\n').map(|(offset, _)| offset + 1)).collect();
    let offset = |Position { line, column }| {
        let start = *line_starts.get(line.checked_sub(1)?)?;
        text.get(start..)?
            .char_indices()
            .map(|(offset, _)| start + offset)
            .chain([text.len()])
            .nth(column.checked_sub(1)?)
    };
    let mut fixes: Vec<_> = fixes.into_iter().collect();
    fixes.sort_by_key(|fix| fix.edits.first().map(|edit| edit.start));

    let (mut splices, mut made) = (Vec::<text::Splice>::new(), Vec::new());
    for fix in fixes {
        let located = fix
            .edits
            .iter()
            .map(|edit| Some((offset(edit.start)?..offset(edit.end)?, edit.text.clone())))
            .collect::<Option<Vec<_>>>();
        let is_clear = |located: &Vec<text::Splice>| {
            splices.last().zip(located.first()).is_none_or(|((last, _), (first, _))| last.end < first.start)
        };
        if let Some(located) = located.filter(is_clear) {
            splices.extend(located);
            made.push(fix);
        }
    }
    (text::spliced(text, &splices), made)
}
