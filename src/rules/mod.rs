//! Hazards: specs that a cluster accepts but that will hurt. Each rule has one file.
//!
//! A rule asks the budget, spread and simulation code for its numbers, and does no arithmetic of its own.

#[macro_use]
mod examples;
mod budget;
mod machine_set;
mod remedy;
mod scope;
mod spread;
mod unread;
mod workload;

pub(crate) use remedy::{Edit, Remedy};
pub(crate) use scope::{Found, Scope};

use crate::field::Place;
use crate::model::{Record, Workload};
use crate::report::Severity;
use crate::settings::{Settings, SettingsError};
use crate::value::Value;

/// Every rule, in the order of the reference.
pub static ALL: [&Rule; 24] = [
    &budget::blocks_eviction::RULE,
    &budget::blocks_at_min_scale::RULE,
    &budget::without_limit::RULE,
    &budget::selects_nothing::RULE,
    &budget::overlap::RULE,
    &budget::needs_scale::RULE,
    &budget::too_broad::RULE,
    &budget::protects_nothing::RULE,
    &budget::held_by_unready_pods::RULE,
    &budget::exhausted::RULE,
    &budget::stalls_rollout::RULE,
    &budget::not_enforced::RULE,
    &spread::target_missing::RULE,
    &spread::capacity_short::RULE,
    &spread::subset_unused::RULE,
    &spread::subset_unschedulable::RULE,
    &spread::patch_breaks_pod::RULE,
    &spread::cap_misread::RULE,
    &spread::filter_selects_nothing::RULE,
    &workload::surge_deadlock::RULE,
    &workload::partition_holds_all::RULE,
    &workload::rollback_stuck::RULE,
    &machine_set::zone_quorum::RULE,
    &machine_set::replaces_machines::RULE,
];

/// What runs of each rule. A program that never shows their documentation, as the policy does not, links only this.
pub(crate) static PROBES: [Probe; ALL.len()] = probes(ALL);

#[expect(clippy::indexing_slicing, reason = "it runs in the compiler")]
const fn probes<const N: usize>(rules: [&Rule; N]) -> [Probe; N] {
    let (mut probes, mut index) = ([Probe::of(rules[0]); N], 0);
    while index < N {
        probes[index] = Probe::of(rules[index]);
        index += 1;
    }
    probes
}

/// The rule with this id.
pub fn find(id: &str) -> Option<&'static Rule> {
    ALL.iter().copied().find(|rule| rule.id == id)
}

impl Settings {
    /// Reads settings. Null gives the defaults; an unknown key or rule is refused.
    pub fn from_value(settings: &Value) -> Result<Self, SettingsError> {
        Self::read(settings, PROBES.iter().map(|rule| rule.id))
    }
}

/// A hazard rule and its documentation.
#[derive(Debug, serde::Serialize)]
pub struct Rule {
    /// As findings, settings and annotations name it.
    pub id: &'static str,
    /// Its usual severity.
    pub severity: Severity,
    /// When it fires.
    pub checks: &'static str,
    /// Why that matters.
    pub why: &'static str,
    /// When it stays silent.
    pub silent: &'static str,
    /// Manifests on which it fires.
    pub bad: &'static str,
    /// The same manifests, mended.
    pub good: &'static str,
    #[serde(skip)]
    check: Check,
}

impl Rule {
    /// Its section of the reference, in Markdown.
    pub fn explain(&self) -> String {
        let Self { id, severity, checks, why, silent, bad, good, .. } = self;
        let [bad, good] = [bad, good].map(|yaml| yaml.trim_start_matches("---\n"));
        let mended: Vec<_> = good.split("---\n").filter(|document| !bad.contains(document)).collect();
        let mended = match mended.as_slice() {
            [] => "It is silent once the last object is deleted.\n".to_owned(),
            documents => format!("It is silent with:\n\n```yaml\n{}```\n", documents.join("---\n")),
        };
        format!(
            "## {id}\n\nSeverity: {}. {checks}\n\n{why}\n\nSilent: {silent}\n\nIt fires on:\n\n```yaml\n{bad}```\n\n{mended}",
            severity.name()
        )
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Probe {
    pub id: &'static str,
    severity: Severity,
    check: Check,
}

impl Probe {
    const fn of(&Rule { id, severity, check, .. }: &Rule) -> Self {
        Self { id, severity, check }
    }
}

#[derive(Clone, Copy, Debug)]
enum Check {
    Budget(fn(&budget::Case) -> Verdict),
    Spread(fn(&spread::Case) -> Verdict),
    Workload(fn(&Scope, &Workload) -> Verdict),
    MachineSet(fn(&Scope, &Record) -> Verdict),
}

enum Verdict {
    Clear,
    /// What it lacked.
    NotChecked(&'static str),
    Fires(Box<Hazard>),
}

const NO_LIVE_PODS: Verdict = Verdict::NotChecked("it needs pods with a status");

pub(crate) struct Hazard {
    pub place: Place,
    pub message: String,
    pub hint: String,
    /// Where it is not the rule's usual one.
    pub severity: Option<Severity>,
    /// Edits that may cure it, the best first.
    pub remedies: Vec<Remedy>,
}

impl Verdict {
    fn fires(place: Place, message: impl Into<String>, hint: impl Into<String>) -> Self {
        Self::Fires(Box::new(Hazard {
            place,
            message: message.into(),
            hint: hint.into(),
            severity: None,
            remedies: Vec::new(),
        }))
    }

    fn mended_by(mut self, remedies: impl IntoIterator<Item = Remedy>) -> Self {
        if let Self::Fires(hazard) = &mut self {
            hazard.remedies.extend(remedies);
        }
        self
    }

    fn lowered_if(mut self, lowered: bool, severity: Severity) -> Self {
        if let (Self::Fires(hazard), true) = (&mut self, lowered) {
            hazard.severity = Some(severity);
        }
        self
    }
}
