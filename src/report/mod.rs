//! Findings as data. Hosts render them last.

mod diff;
mod edit;
mod location;

use serde::{Deserialize, Serialize};

pub use diff::{Change, DiffLine};
pub(crate) use diff::{diff, yaml_lines, yaml_scalar};
pub use edit::{Fix, TextEdit};
pub(crate) use location::Locator;
pub use location::{Location, Snippet};

use crate::field::Fault;
use crate::value::Text;
use crate::words::printable;

/// How much a finding matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    /// Worth knowing.
    Note,
    /// It will hurt at some time, or in some case.
    Warning,
    /// It will hurt.
    Error,
    /// The cluster would refuse it.
    Invalid,
}

impl Severity {
    /// Highest first.
    pub const ALL: [Self; 4] = [Self::Invalid, Self::Error, Self::Warning, Self::Note];

    /// As settings and reports spell it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Note => "note",
            Self::Warning => "warning",
            Self::Error => "error",
            Self::Invalid => "invalid",
        }
    }

    /// The severity with this name.
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|severity| severity.name() == name)
    }
}

/// Names an object in a report.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct ObjectName {
    /// Its `kind`.
    pub kind: Text,
    /// Its namespace.
    pub namespace: Text,
    /// Its name.
    pub name: Text,
}

/// "Deployment shop/web", safe to print.
impl std::fmt::Display for ObjectName {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        let slash = if self.namespace.is_empty() { "" } else { "/" };
        write!(formatter, "{} {}{slash}{}", printable(&self.kind), printable(&self.namespace), printable(&self.name))
    }
}

/// Something that is wrong with the input.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Finding {
    /// A hazard rule's id, or the kind of fault.
    pub rule: &'static str,
    /// How much it matters.
    pub severity: Severity,
    /// What is wrong, on one line.
    pub message: String,
    /// What to do about it.
    pub hint: String,
    /// Nothing where a document could not be read as an object.
    pub object: Option<ObjectName>,
    /// The path that the cluster would report, even where that is no real key.
    pub field: String,
    /// The real key, if the object was read from a file.
    #[serde(flatten)]
    pub location: Option<Location>,
    /// An edit that cures it and brings no other finding.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fix: Option<Fix>,
    /// Why an edit that would cure it is not offered.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fix_withheld: Option<&'static str>,
}

impl Finding {
    pub(crate) fn new(rule: &'static str, severity: Severity, message: String, hint: String) -> Self {
        Self {
            rule,
            severity,
            message,
            hint,
            object: None,
            field: String::new(),
            location: None,
            fix: None,
            fix_withheld: None,
        }
    }

    pub(crate) fn invalid(fault: Fault, object: Option<ObjectName>) -> Self {
        let finding = Self::new(fault.rule, Severity::Invalid, fault.message, fault.hint);
        Self { object, field: fault.place.field, ..finding }
    }

    pub(crate) fn unreadable(rule: &'static str, message: String, hint: &str, location: Location) -> Self {
        Self {
            location: Some(location),
            ..Self::new(rule, Severity::Invalid, printable(&message).into(), hint.to_owned())
        }
    }
}

/// How a rollout ends.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(tag = "ending", content = "why", rename_all = "lowercase")]
pub enum Ending {
    /// Every pod is new and ready.
    Completes,
    /// It stops on purpose, for this reason.
    Held(String),
    /// It waits for ever, for this.
    Stuck(String),
}

/// A check that lacked its input. It has not passed.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct NotChecked {
    /// A hazard rule's id, or what else was left out.
    pub rule: &'static str,
    /// What was lacking.
    pub reason: &'static str,
    /// For how many objects.
    pub count: usize,
    /// The first few of them.
    pub objects: Vec<ObjectName>,
}

/// The checks that lacked their input, one entry for each rule and reason.
#[derive(Debug)]
pub(crate) struct Gaps(Option<Vec<NotChecked>>);

impl Gaps {
    const EXAMPLES: usize = 5;

    pub fn new(known: Vec<NotChecked>) -> Self {
        Self(Some(known))
    }

    /// For a caller that reports none, and should not pay for them.
    pub fn ignored() -> Self {
        Self(None)
    }

    pub fn add(&mut self, rule: &'static str, reason: &'static str, object: impl Into<ObjectName>) {
        if let Some(gap) = self.entry(rule, reason) {
            gap.count += 1;
            gap.objects.extend((gap.count <= Self::EXAMPLES).then(|| object.into()));
        }
    }

    /// Adds those that were found after these.
    pub fn extend(&mut self, later: Self) {
        for later in later.into_list() {
            if let Some(gap) = self.entry(later.rule, later.reason) {
                gap.count += later.count;
                gap.objects.extend(later.objects.into_iter().take(Self::EXAMPLES - gap.objects.len()));
            }
        }
    }

    fn entry(&mut self, rule: &'static str, reason: &'static str) -> Option<&mut NotChecked> {
        let gaps = self.0.as_mut()?;
        match gaps.iter().position(|gap| gap.rule == rule && gap.reason == reason) {
            Some(known) => gaps.get_mut(known),
            None => Some(gaps.push_mut(NotChecked { rule, reason, count: 0, objects: Vec::new() })),
        }
    }

    pub fn into_list(self) -> Vec<NotChecked> {
        self.0.unwrap_or_default()
    }
}
