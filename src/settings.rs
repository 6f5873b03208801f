//! The one settings object that every host takes.

use crate::field::{Faults, Field};
use crate::model::{Budget, Operation};
use crate::report::Severity;
use crate::shape::Shape::{self, Bool, List, MapOf, Object, OneOf, Str};
use crate::shape::UnknownKeys;
use crate::value::{Text, Value};
use crate::words::{nearest, printable, quoted};

static SHAPE: Shape = Object(&[
    ("failOn", OneOf(&["invalid", "error", "warning", "note"])),
    ("rules", MapOf(&Shape::Any)),
    ("denyAcrossObjects", Bool),
    ("exemptUsers", List(&Str)),
    ("guardDeletes", Bool),
    ("readCluster", Bool),
    ("honorIgnoreAnnotations", Bool),
    (
        "kruiseFeatureGates",
        Object(&[
            ("PodUnavailableBudgetDeleteGate", Bool),
            ("PodUnavailableBudgetUpdateGate", Bool),
            ("InPlacePodVerticalScaling", Bool),
            ("WorkloadSpread", Bool),
        ]),
    ),
]);

const SYSTEM_USERS: [&str; 6] = [
    "system:apiserver",
    "system:kube-controller-manager",
    "system:kube-scheduler",
    "system:node:*",
    "system:serviceaccount:kube-system:*",
    "system:serviceaccount:kruise-system:*",
];

/// How findings are judged.
#[derive(Clone, Debug, PartialEq)]
pub struct Settings {
    /// The lowest severity that fails a check or denies a request.
    pub fail_on: Severity,
    /// A rule's id and its severity; none switches it off.
    pub(crate) rules: Vec<(&'static str, Option<Severity>)>,
    pub(crate) deny_across_objects: bool,
    exempt_users: Option<Vec<Text>>,
    pub(crate) guard_deletes: bool,
    pub(crate) read_cluster: bool,
    /// Its default depends on the question.
    pub(crate) honor_ignore_annotations: Option<bool>,
    pub(crate) gates: Gates,
}

/// The feature gates of Kruise that change an answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Gates {
    pub delete: bool,
    pub update: bool,
    pub resize: bool,
    pub spread: bool,
}

/// Settings that cannot be used, with every reason.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}", .0.join("; "))]
pub struct SettingsError(Vec<String>);

impl Default for Settings {
    fn default() -> Self {
        Self::from_checked(&Value::Null, Vec::new())
    }
}

impl Settings {
    /// [`Self::from_value`], given the ids of the rules.
    pub(crate) fn read(
        settings: &Value,
        rules: impl Iterator<Item = &'static str> + Clone,
    ) -> Result<Self, SettingsError> {
        let mut faults = Faults::default();
        SHAPE.check(settings, &Field::ROOT, UnknownKeys::Refuse, &mut faults);
        let mut levels = Vec::new();
        for (id, level) in settings.get("rules").entries() {
            let at = Field::ROOT.key("rules");
            // YAML reads a bare `off` as false.
            let level = if *level == Value::Bool(false) { "off" } else { level.str() };
            match (
                rules.clone().find(|rule| id == rule),
                Severity::named(level).filter(|level| *level != Severity::Invalid),
            ) {
                (None, _) => {
                    let (known, _) = nearest(id, rules.clone()).unwrap_or_default();
                    faults.add(&at, format!("unknown rule {}", quoted(id)), format!("did you mean `{known}`?"));
                }
                (Some(_), None) if level != "off" => {
                    faults.add(&at.key(id), "this is not a level", "use `off`, `note`, `warning` or `error`");
                }
                (Some(rule), severity) => levels.push((rule, severity)),
            }
        }
        if settings.get("guardDeletes").is_true() && *settings.get("readCluster") == Value::Bool(false) {
            let at = Field::ROOT.key("guardDeletes");
            faults.add(&at, "the guard cannot count pods under `readCluster: false`", "remove one of the two");
        }
        let reason = |fault: &crate::field::Fault| match fault.place.field.as_str() {
            "" => format!("{} ({})", fault.message, fault.hint),
            field => format!("{}: {} ({})", printable(field), fault.message, fault.hint),
        };
        if faults.is_empty() {
            Ok(Self::from_checked(settings, levels))
        } else {
            Err(SettingsError(faults.0.iter().map(reason).collect()))
        }
    }

    fn from_checked(settings: &Value, rules: Vec<(&'static str, Option<Severity>)>) -> Self {
        let gate =
            |name, default| settings.get("kruiseFeatureGates").get(name).present().map_or(default, Value::is_true);
        Self {
            fail_on: Severity::named(settings.get("failOn").str()).unwrap_or(Severity::Error),
            rules,
            deny_across_objects: settings.get("denyAcrossObjects").is_true(),
            exempt_users: settings
                .get("exemptUsers")
                .present()
                .map(|users| users.items().iter().map(Value::text).collect()),
            guard_deletes: settings.get("guardDeletes").is_true(),
            read_cluster: settings.get("readCluster").present().is_none_or(Value::is_true),
            honor_ignore_annotations: settings.get("honorIgnoreAnnotations").present().map(Value::is_true),
            gates: Gates {
                delete: gate("PodUnavailableBudgetDeleteGate", true),
                update: gate("PodUnavailableBudgetUpdateGate", false),
                resize: gate("InPlacePodVerticalScaling", false),
                spread: gate("WorkloadSpread", true),
            },
        }
    }

    /// The severity of a rule's finding; nothing if the rule is off.
    pub(crate) fn severity(&self, rule: &str, default: Severity) -> Option<Severity> {
        self.rules.iter().rev().find(|(id, _)| *id == rule).map_or(Some(default), |(_, severity)| *severity)
    }

    pub(crate) fn exempts(&self, user: &str) -> bool {
        let covers =
            |pattern: &str| pattern.strip_suffix('*').map_or(pattern == user, |prefix| user.starts_with(prefix));
        match &self.exempt_users {
            Some(patterns) => patterns.iter().any(|pattern| covers(pattern)),
            None => SYSTEM_USERS.into_iter().any(covers),
        }
    }
}

impl Gates {
    /// Whether a budget is asked before this operation.
    pub fn guards(self, budget: &Budget, operation: Operation) -> bool {
        match operation {
            _ if !budget.is_kruise() => budget.lists(operation),
            Operation::Evict | Operation::Delete => self.delete && budget.lists(operation),
            Operation::Update => self.update && budget.lists(operation),
            // Where pods cannot be resized in place, a resize is one more update.
            Operation::Resize => {
                self.update && (budget.lists(operation) || (!self.resize && budget.lists(Operation::Update)))
            }
        }
    }
}
