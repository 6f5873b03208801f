//! Requests that create or change a spec, a workload or an autoscaler.

use std::sync::Arc;

use super::Admission;
use super::fetcher::Fetched;
use super::surroundings::AUTOSCALERS;
use crate::model::{CustomWorkloads, Extent, Kind, Object, View};
use crate::report::{Finding, Gaps};
use crate::spread;
use crate::validate::{Context, Validator};
use crate::value::Value;

/// What the rules read of a workload's `spec`, apart from what cannot be changed.
const WORKLOAD_KEYS: [&str; 8] =
    ["replicas", "parallelism", "template", "jobTemplate", "strategy", "updateStrategy", "ordinals", "reserveOrdinals"];

pub(super) fn is_judged(kind: Kind) -> bool {
    kind.is_workload() || Kind::SPECS.contains(&kind) || AUTOSCALERS.contains(&kind)
}

impl Admission<'_> {
    pub(super) fn read(&self, kind: Kind, object: &Value) -> Option<Object> {
        Object::new(kind, object.present()?, &self.request.namespace().into(), None, Extent::Whole)
    }

    pub(super) fn object(&mut self, kind: Kind) {
        let (new, old) = (&self.request.object, &self.request.old_object);
        let Some(object) = self.read(kind, new) else { return };
        let stored = self.read(kind, old).filter(|_| self.request.operation == "UPDATE");
        if Kind::SPECS.contains(&kind) {
            self.validate(&object, stored.as_ref());
        }
        if self.response.allowed() && !self.is_exempt() && (stored.is_none() || changes_a_hazard(kind, old, new)) {
            self.judge_hazards(&object, stored.as_ref());
        }
    }

    pub(super) fn scale(&mut self, kind: Kind) {
        // A Scale omits a size of 0.
        let size = |scale: &Value| scale.at("spec.replicas").int32().unwrap_or(0);
        let (old, new) = (self.request.old_object.present().map(size), size(&self.request.object));
        if old == Some(new) || self.is_exempt() {
            return;
        }
        if let Fetched::Found(Object(View::Workload(workload))) = self.fetcher.get(kind, self.request.name()) {
            let at = |replicas| Object(View::Workload(Arc::new(workload.with_replicas(replicas))));
            self.judge_hazards(&at(new), Some(&at(old.unwrap_or(workload.replicas()))));
        }
    }

    fn validate(&mut self, object: &Object, stored: Option<&Object>) {
        self.fetch_for_validation(object);
        let cluster = self.fetcher.with_subject(object);
        let Some(namespace) = cluster.namespace(object.namespace()) else { return };
        let context = if self.fetcher.has_failed() { Context::PartialRequest } else { Context::Request };
        let validator = Validator::new(namespace, context, self.settings.gates);
        for fault in validator.validate(object, stored, &mut Gaps::ignored()) {
            self.response.deny(422, Finding::invalid(fault, Some(object.meta().into())));
        }
    }

    fn fetch_for_validation(&mut self, object: &Object) {
        match &object.0 {
            View::Spread(spread) => {
                self.fetcher.list(&[Kind::WorkloadSpread]);
                let has_patch = spread.subsets().any(|subset| subset.patch().is_some());
                match spread::patch_target(&spread.target) {
                    Some(target) if has_patch => self.fetcher.get(target.kind, &target.name),
                    Some(_) => return,
                    None => {
                        self.fetcher.get_in(Kind::ConfigMap, CustomWorkloads::NAMESPACE, CustomWorkloads::CONFIG_MAP)
                    }
                };
            }
            View::Budget(budget) if budget.is_kruise() => self.fetcher.list(&[Kind::PodUnavailableBudget]),
            View::Record(_) => self.fetcher.list(&[Kind::Machine]),
            _ => {}
        }
    }
}

/// Whether an update touches anything that a rule reads.
fn changes_a_hazard(kind: Kind, old: &Value, new: &Value) -> bool {
    let changes = |path| old.at(path) != new.at(path);
    match kind {
        _ if kind.is_workload() => WORKLOAD_KEYS.iter().any(|key| old.get("spec").get(key) != new.get("spec").get(key)),
        // v1alpha1 keeps some of its settings in annotations.
        Kind::PodUnavailableBudget => changes("spec") || changes("metadata.annotations"),
        _ => changes("spec"),
    }
}
