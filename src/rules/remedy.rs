//! The changes that a rule proposes. [`crate::fix`] tries them on the text.

use crate::field::{Place, Step};
use crate::model::Meta;
use crate::value::{Text, Value};

/// What a rule proposes: changes to one object.
pub(crate) struct Remedy {
    pub title: String,
    pub object: Meta,
    pub edits: Vec<Edit>,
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
    pub fn steps(&self) -> &[Step] {
        let (Self::Set { at, .. } | Self::Replace { at, .. } | Self::Append { at, .. } | Self::Remove { at }) = self;
        &at.steps
    }

    /// The paths at which it may change the object.
    pub fn places(&self) -> impl Iterator<Item = Vec<Step>> {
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
