//! Places in an object, and the faults found at them.
//!
//! The path that a cluster reports is not always the path of a real key, so a place knows both.

use std::fmt::Write;

use crate::value::Text;

/// One step of a path to a real key.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Step {
    /// Into a mapping.
    Key(Text),
    /// Into a list.
    Index(usize),
}

/// A place, owned.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Place {
    /// The path that the cluster would report.
    pub field: String,
    /// The way to the real key.
    pub steps: Vec<Step>,
}

impl Place {
    /// The place at a dotted path of keys.
    pub fn dotted(path: &str) -> Self {
        Self { field: path.to_owned(), steps: path.split('.').map(|key| Step::Key(key.into())).collect() }
    }
}

/// A place, as a chain on the stack: walking an object allocates nothing until a fault is found.
#[derive(Clone, Copy, Debug)]
pub struct Field<'a> {
    parent: Option<&'a Field<'a>>,
    link: Link<'a>,
}

#[derive(Clone, Copy, Debug)]
enum Link<'a> {
    Key { reported: &'a str, real: &'a str },
    Entry(&'a str),
    Index(usize),
    UnreportedIndex(usize),
}

impl<'a> Field<'a> {
    /// The object itself.
    pub const ROOT: Field<'static> = Field { parent: None, link: Link::Key { reported: "", real: "" } };
    /// The object's `metadata`.
    pub const METADATA: Field<'static> = Field::ROOT.key("metadata");
    /// The object's `spec`.
    pub const SPEC: Field<'static> = Field::ROOT.key("spec");

    const fn then(&'a self, link: Link<'a>) -> Self {
        Self { parent: Some(self), link }
    }

    /// A key, reported as `.key`.
    pub const fn key(&'a self, key: &'a str) -> Self {
        self.renamed(key, key)
    }

    /// A key that the cluster reports under another name. An empty name is a step that only the other path takes.
    pub const fn renamed(&'a self, real: &'a str, reported: &'a str) -> Self {
        self.then(Link::Key { reported, real })
    }

    /// A key that the cluster leaves out of its path.
    pub const fn unreported(&'a self, key: &'a str) -> Self {
        self.renamed(key, "")
    }

    /// A key, reported as `[key]`.
    pub const fn entry(&'a self, key: &'a str) -> Self {
        self.then(Link::Entry(key))
    }

    /// An item of a list.
    pub const fn index(&'a self, index: usize) -> Self {
        self.then(Link::Index(index))
    }

    /// An item that the cluster leaves out of its path.
    pub const fn unreported_index(&'a self, index: usize) -> Self {
        self.then(Link::UnreportedIndex(index))
    }

    /// This place, owned.
    pub fn place(&self) -> Place {
        let mut place = self.parent.map(Field::place).unwrap_or_default();
        match self.link {
            Link::Key { reported, real } => {
                if !reported.is_empty() && !place.field.is_empty() {
                    place.field.push('.');
                }
                place.field.push_str(reported);
                place.steps.extend((!real.is_empty()).then(|| Step::Key(real.into())));
            }
            Link::Entry(key) => {
                let _ = write!(place.field, "[{key}]");
                place.steps.push(Step::Key(key.into()));
            }
            Link::Index(index) => {
                let _ = write!(place.field, "[{index}]");
                place.steps.push(Step::Index(index));
            }
            Link::UnreportedIndex(index) => place.steps.push(Step::Index(index)),
        }
        place
    }
}

/// One reason for which a cluster would refuse an object.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault {
    /// The id that a finding gives it.
    pub rule: &'static str,
    /// Where it is.
    pub place: Place,
    /// What is wrong: one line, lower case, the user's text through [`crate::words::quoted`].
    pub message: String,
    /// What to do about it.
    pub hint: String,
    /// For a misspelt key, the one that was probably meant.
    pub meant: Option<&'static str>,
}

impl Fault {
    /// Gives this fault an id other than `invalid-value`.
    pub fn rule(&mut self, rule: &'static str) {
        self.rule = rule;
    }
}

/// The faults of one object, in the order in which they were found.
#[derive(Clone, Debug, Default)]
pub struct Faults(pub Vec<Fault>);

impl Faults {
    /// Records a fault.
    pub fn add(&mut self, at: &Field, message: impl Into<String>, hint: impl Into<String>) -> &mut Fault {
        self.0.push_mut(Fault {
            rule: "invalid-value",
            place: at.place(),
            message: message.into(),
            hint: hint.into(),
            meant: None,
        })
    }

    /// Whether nothing was found.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}
