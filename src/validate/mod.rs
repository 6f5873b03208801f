//! What a cluster would refuse, with the field paths that it would report.

mod disruption_budget;
mod metadata;
mod spread;
mod unavailable_budget;
mod workload;

use std::sync::OnceLock;

pub(crate) use workload::workload_change;

use crate::control_plane::{self, Change};
use crate::field::{Fault, Faults, Field};
use crate::model::{Index, Kind, Meta, Namespace, Object, View};
use crate::report::Gaps;
use crate::settings::Gates;
use crate::shape::{Shape, UnknownKeys};
use crate::value::Value;
use crate::words::quoted;

/// Of one object. Each must be found in its text, and nobody reads more.
const MOST_FAULTS: usize = 100;

/// How much the objects around the one that is validated can be trusted to tell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Context {
    /// An admission request: the others exist already, and nothing else does.
    Request,
    /// A request for which a look-up failed.
    PartialRequest,
    /// Files: they are part of a cluster, and are applied in no known order.
    Files,
}

/// Validates the objects of one namespace.
pub(crate) struct Validator<'a> {
    namespace: &'a Namespace,
    context: Context,
    gates: Gates,
    /// See [`unavailable_budget`].
    rivals: OnceLock<Index>,
}

/// The schema of a kind's `spec`, for the four kinds that have one here.
pub(crate) fn spec_shape(api_version: &str, kind: &str) -> Option<&'static Shape> {
    let is_beta = api_version.ends_with("v1beta1");
    Some(match Kind::of(api_version, kind) {
        Kind::PodDisruptionBudget => &disruption_budget::SPEC,
        Kind::PodUnavailableBudget if is_beta => &unavailable_budget::BETA_SPEC,
        Kind::PodUnavailableBudget => &unavailable_budget::ALPHA_SPEC,
        Kind::WorkloadSpread if is_beta => &spread::BETA_SPEC,
        Kind::WorkloadSpread => &spread::ALPHA_SPEC,
        Kind::ControlPlaneMachineSet => &control_plane::SPEC,
        _ => return None,
    })
}

impl<'a> Validator<'a> {
    pub fn new(namespace: &'a Namespace, context: Context, gates: Gates) -> Self {
        Self { namespace, context, gates, rivals: OnceLock::new() }
    }

    /// Every reason to refuse `object`, as a new object or as a change of `old`.
    pub fn validate(&self, object: &Object, old: Option<&Object>, gaps: &mut Gaps) -> Vec<Fault> {
        let meta = object.meta();
        let (Some(value), Some(shape)) =
            (object.whole_spec_object(), spec_shape(&meta.id.api_version, &meta.id.kind_name))
        else {
            return Vec::new();
        };
        // The API server gives an object its uid before admission, but its version only once it is stored.
        let is_stored = if self.context == Context::Files {
            meta.is_stored()
        } else {
            old.is_none() && !value.at("metadata.resourceVersion").str().is_empty()
        };
        let unknown =
            if self.context == Context::Files && !is_stored { UnknownKeys::Refuse } else { UnknownKeys::Ignore };

        let mut faults = Faults::default();
        self.check_served(meta, &mut faults);
        metadata::OBJECT.check(value, &Field::ROOT, unknown, &mut faults);
        shape.check(value.get("spec"), &Field::SPEC, unknown, &mut faults);
        let undecodable = faults.0.len();

        metadata::check(meta.kind(), value.get("metadata"), &mut faults);
        let old_value = old.and_then(Object::whole_spec_object);
        match &object.0 {
            View::Budget(budget) if budget.is_kruise() => self.unavailable_budget(budget, old_value, &mut faults),
            View::Budget(_) => disruption_budget::check(value, old_value.or(is_stored.then_some(value)), &mut faults),
            View::Spread(spread) => self.spread(spread, old_value, &mut faults, gaps),
            _ => self.machine_set(meta, value, old_value, is_stored, &mut faults, gaps),
        }
        without_knock_ons(faults.0, undecodable)
    }

    fn check_served(&self, meta: &Meta, faults: &mut Faults) {
        let at = Field::ROOT.key("apiVersion");
        let (kind, written) = (meta.kind(), &meta.id.api_version);
        let (is_kruise, is_enabled) = match kind {
            Kind::PodUnavailableBudget => (true, self.gates.delete || self.gates.update),
            Kind::WorkloadSpread => (true, self.gates.spread),
            _ => (false, true),
        };
        if written == "policy/v1beta1" {
            let hint = "write `apiVersion: policy/v1`; there an empty selector selects every pod, not none";
            faults.add(&at, "`policy/v1beta1` was removed in Kubernetes 1.25", hint).rule("removed-api");
        } else if written != kind.api_version() && !(is_kruise && written.ends_with("/v1beta1")) {
            let hint = format!("write `apiVersion: {}`", kind.api_version());
            faults.add(&at, format!("no cluster serves {}", quoted(written)), hint).rule("unknown-kind");
        } else if !is_enabled {
            faults.add(
                &Field::ROOT.key("kind"),
                "Kruise's feature gates switch this kind off",
                "enable it, in Kruise and in `kruiseFeatureGates`",
            );
        }
    }

    fn machine_set(
        &self,
        meta: &Meta,
        set: &Value,
        old: Option<&Value>,
        is_stored: bool,
        faults: &mut Faults,
        gaps: &mut Gaps,
    ) {
        let machines = self.namespace.machine_objects();
        let change = match old {
            Some(old) => Change::Update { old },
            None if is_stored => Change::Stored,
            None if machines.is_empty() && self.context != Context::Request => {
                gaps.add("machine-set-fits-machines", "no Machines are in the input", meta);
                Change::Create { machines: None }
            }
            None => Change::Create { machines: Some(&machines) },
        };
        control_plane::validate(set, change, faults);
    }

    /// Whether a conflict between two objects is the fault of the first. The one that is applied later is refused.
    fn yields_to(&self, this: &Meta, other: &Meta) -> bool {
        let turn =
            |meta: &Meta| meta.origin.as_ref().map(|origin| (origin.file.clone(), origin.start, meta.name().clone()));
        let is_later = || !this.is_stored() && (other.is_stored() || turn(other) < turn(this));
        this.name() != other.name() && (self.context != Context::Files || is_later())
    }
}

/// Drops what follows from the first `undecodable` faults: a value of the wrong type needs no further verdict, and
/// a misspelt key is not also missing.
fn without_knock_ons(mut faults: Vec<Fault>, undecodable: usize) -> Vec<Fault> {
    faults.truncate(MOST_FAULTS);
    let causes: Vec<Fault> = faults.iter().take(undecodable).cloned().collect();
    let follows = |position: usize, fault: &Fault, cause: &Fault| {
        let parent = |fault: &Fault| fault.place.steps.split_last().map(|(_, parent)| parent.to_vec());
        let beneath = fault
            .place
            .field
            .strip_prefix(&cause.place.field)
            .is_some_and(|rest| rest.is_empty() || rest.starts_with(['.', '[']));
        match cause.rule {
            "unknown-field" => fault.rule == "missing-field" && cause.meant.is_some() && parent(cause) == parent(fault),
            "duplicate-key" => false,
            _ => position >= undecodable && beneath,
        }
    };
    let kept = faults
        .into_iter()
        .enumerate()
        .filter(|(position, fault)| !causes.iter().any(|cause| follows(*position, fault, cause)));
    kept.map(|(_, fault)| fault).collect()
}

impl Object {
    /// The whole object, if it is of one of the four kinds that are validated.
    fn whole_spec_object(&self) -> Option<&Value> {
        match &self.0 {
            View::Budget(budget) => Some(&budget.object),
            View::Spread(spread) => Some(&spread.object),
            View::Record(record) if self.kind() == Kind::ControlPlaneMachineSet => Some(&record.object),
            _ => None,
        }
    }
}
