//! WorkloadSpreads, as Kruise validates them.

use foldhash::HashSet;

use super::unavailable_budget::check_target;
use super::{Context, Validator};
use crate::field::{Faults, Field};
use crate::forms::labels::{REQUIREMENT, SELECTOR, Values, check_selector_as_whole};
use crate::forms::scheduling::{check_node_term, check_preferred_terms, check_tolerations};
use crate::model::{CustomWorkloads, Kind, Reference, Spread, Subset, Workload};
use crate::report::Gaps;
use crate::shape::Shape::{self, Any, Bool, Int32, Int64, IntOrStr, List, Object, OneOf, Required, Str};
use crate::value::Value;
use crate::words::{count, quoted};
use crate::{pod, spread};

const TERM: Shape = Object(&[("matchExpressions", List(&REQUIREMENT)), ("matchFields", List(&REQUIREMENT))]);
const PREFERRED: Shape = List(&Object(&[("weight", Required(&Int32)), ("preference", Required(&TERM))]));
const TOLERATION: Shape =
    Object(&[("key", Str), ("operator", Str), ("value", Str), ("effect", Str), ("tolerationSeconds", Int64)]);
const STRATEGY: Shape = Object(&[
    ("type", OneOf(&["Fixed", "Adaptive", ""])),
    ("adaptive", Object(&[("rescheduleCriticalSeconds", Int32), ("disableSimulationSchedule", Bool)])),
]);

macro_rules! spec {
    ($required:literal, $preferred:literal) => {
        Object(&[
            (
                "targetRef",
                Required(&Object(&[
                    ("apiVersion", Required(&Str)),
                    ("kind", Required(&Str)),
                    ("name", Required(&Str)),
                ])),
            ),
            ("targetFilter", Object(&[("selector", SELECTOR), ("replicasPathList", List(&Str))])),
            ("scheduleStrategy", STRATEGY),
            (
                "subsets",
                Required(&List(&Object(&[
                    ("name", Required(&Str)),
                    ("maxReplicas", IntOrStr),
                    ($required, TERM),
                    ($preferred, PREFERRED),
                    ("tolerations", List(&TOLERATION)),
                    ("patch", Any),
                ]))),
            ),
        ])
    };
}

pub(super) static ALPHA_SPEC: Shape = spec!("requiredNodeSelectorTerm", "preferredNodeSelectorTerms");
pub(super) static BETA_SPEC: Shape = spec!("requiredNodeSelector", "preferredNodeSelector");

const AT_TARGET: Field = Field::SPEC.key("targetRef");
const AT_SUBSETS: Field = Field::SPEC.key("subsets");
const AT_STRATEGY: Field = Field::SPEC.key("scheduleStrategy");

impl Validator<'_> {
    pub(super) fn spread(&self, spread: &Spread, old: Option<&Value>, faults: &mut Faults, gaps: &mut Gaps) {
        self.check_spread_target(spread, old, faults, gaps);
        check_subsets(spread, faults);
        check_caps(spread, faults);
        check_strategy(spread, faults);
        check_selector_as_whole(
            spread.spec().at("targetFilter.selector"),
            &Field::SPEC.key("targetFilter").unreported("selector"),
            faults,
        );
        if spread.subsets().any(|subset| subset.patch().is_some()) {
            match spread::patch_target(&spread.target).and_then(|target| self.namespace.namesake(&target)) {
                Some(workload) => self.check_patches(spread, workload, faults),
                None if self.namespace.namesake(&spread.target).is_some() => {}
                None => gaps.add("spread-patch", "the target is not in the input", &spread.meta),
            }
        }
    }

    fn check_spread_target(&self, spread: &Spread, old: Option<&Value>, faults: &mut Faults, gaps: &mut Gaps) {
        let (target, before) = (&spread.target, faults.0.len());
        check_target(spread.spec().get("targetRef"), &AT_TARGET, faults);
        if faults.0.len() == before && !spread::TARGETS.contains(&target.kind) {
            let list = self.namespace.shared().custom_workloads();
            // The list cannot admit a built-in target's name in another group.
            if let Some(known) = spread::TARGETS.iter().find(|known| known.name() == target.kind_name) {
                let message = format!("Kruise knows no {} in {}", known.name(), quoted(&target.api_version));
                faults.add(
                    &AT_TARGET.unreported("apiVersion"),
                    message,
                    format!("write `apiVersion: {}`", known.api_version()),
                );
            } else if list.is_none() && self.context != Context::Request && !is_misspelt(target) {
                gaps.add("spread-custom-target", "Kruise's list of custom workloads is not in the input", &spread.meta);
            } else if list.and_then(|list| list.find(target)).is_none() {
                let hint = format!(
                    "target a Deployment, ReplicaSet, StatefulSet, CloneSet or Job, or list the kind under `{}` in the ConfigMap `{}/{}`",
                    CustomWorkloads::KEY,
                    CustomWorkloads::NAMESPACE,
                    CustomWorkloads::CONFIG_MAP
                );
                faults.add(
                    &AT_TARGET.unreported("kind"),
                    format!("Kruise does not spread a {}", quoted(&target.kind_name)),
                    hint,
                );
            }
        }
        let old_target = old.and_then(|old| old.at("spec.targetRef").present()).map(Reference::new);
        if let Some(old) = old_target.filter(|old| old.key() != target.key()) {
            faults
                .add(
                    &AT_TARGET,
                    format!("the target cannot be changed from {old}"),
                    "delete the spread and create it again",
                )
                .rule("immutable-field");
        }
        if self.namespace.spreads.len() > 1
            && let Some(other) =
                self.namespace.spreads_of(target).find(|other| self.yields_to(&spread.meta, &other.meta))
        {
            let message = format!("{} already spreads {target}", other.meta.id);
            faults.add(&AT_TARGET, message, "put all of the subsets in one spread").rule("conflict");
        }
    }

    fn check_patches(&self, spread: &Spread, workload: &Workload, faults: &mut Faults) {
        // Kruise checks a patch only if the workload was there first. Where that is not certain, a patch that cannot
        // work is left to the hazard rule, which holds either way.
        let may_come_first = self.context == Context::Files && (spread.meta.is_stored() || !workload.meta.is_stored());
        let template = with_claim_volumes(workload);
        for (index, subset) in spread.subsets().enumerate() {
            let Some(patch) = subset.patch() else { continue };
            let before = faults.0.len();
            pod::check_patch(&template, patch, &AT_SUBSETS.index(index).key("patch"), faults);
            if may_come_first && faults.0.len() > before && spread::breakage(&template, patch).is_some() {
                faults.0.truncate(before);
            }
        }
    }
}

/// Whether a kind that no API has was written for a built-in target, as `deployment` in `apps/v1` is.
fn is_misspelt(target: &Reference) -> bool {
    target.kind == Kind::Irrelevant
        && crate::words::misspelt(&target.kind_name, spread::TARGETS.map(Kind::name)).is_some()
}

fn with_claim_volumes(workload: &Workload) -> Value {
    let mut template = workload.template().clone();
    let claims = workload.whole().at("spec.volumeClaimTemplates").items();
    if !claims.is_empty() {
        let volume = |claim: &Value| {
            let name = claim.at("metadata.name").clone();
            Value::from_iter([
                ("name", name.clone()),
                ("persistentVolumeClaim", Value::from_iter([("claimName", name)])),
            ])
        };
        let volumes = template.entry_at("spec.volumes");
        *volumes = volumes.items().iter().cloned().chain(claims.iter().map(volume)).collect();
    }
    template
}

fn check_subsets(spread: &Spread, faults: &mut Faults) {
    if spread.subsets().len() == 0 {
        faults.add(&AT_SUBSETS, "this spread has no subsets", "list at least one").rule("missing-field");
    }
    let mut names = HashSet::default();
    for (index, subset) in spread.subsets().enumerate() {
        let (at, Subset { value, keys }) = (AT_SUBSETS.index(index), subset);
        if subset.name().is_empty() {
            faults.add(&at.key("name"), "this subset has no name", "give it one").rule("missing-field");
        } else if !names.insert(subset.name()) {
            faults.add(
                &at.key("name"),
                format!("an earlier subset is also named {}", quoted(subset.name())),
                "rename one of them",
            );
        }
        check_node_term(value.get(keys.required), Values::Checked, &at.key(keys.required), faults);
        check_preferred_terms(
            subset.preferred_terms(),
            &at.renamed(keys.preferred, keys.preferred_as_reported),
            faults,
        );
        check_tolerations(value.get("tolerations"), &at.key("tolerations"), faults);
    }
}

/// Only the first fault is reported, since the sums after it mean nothing.
fn check_caps(spread: &Spread, faults: &mut Faults) {
    let mut refuse =
        |index, message: String, hint: &str| _ = faults.add(&AT_SUBSETS.index(index).key("maxReplicas"), message, hint);
    let caps =
        spread.subsets().map(|subset| subset.value.get("maxReplicas")).enumerate().filter(|(_, cap)| !cap.is_null());
    let are_percentages = caps.clone().next().is_some_and(|(_, first)| first.as_str().is_some());
    let mut sum = 0;
    for (index, cap) in caps {
        if cap.as_str().is_some() != are_percentages {
            return refuse(
                index,
                "counts and percentages are mixed".to_owned(),
                "write every `maxReplicas` in the same way",
            );
        }
        match cap {
            Value::Text(_) if spread.target.kind_name == "StatefulSet" => {
                return refuse(
                    index,
                    "a StatefulSet's pods are spread by ordinal, not by percentage".to_owned(),
                    "write a count",
                );
            }
            // Validation reads any string as a percentage, whatever its `%` signs. The controller does not.
            Value::Text(text) => match text.split(['%']).collect::<String>().parse::<i64>() {
                Ok(percent @ 0..) => sum = percent.saturating_add(sum),
                _ => {
                    return refuse(
                        index,
                        format!("{} is not a whole percentage", quoted(text)),
                        "write a count, or `0%` to `100%`",
                    );
                }
            },
            Value::Int(count @ ..0) => {
                return refuse(index, format!("{count} pods is less than none"), "use 0 or more");
            }
            _ => {}
        }
        if sum > 100 {
            return refuse(index, format!("the caps up to here add up to {sum}%"), "keep their sum within 100%");
        }
    }
    if are_percentages && sum < 100 && spread.subsets().next_back().is_some_and(|last| last.cap().is_some()) {
        refuse(
            0,
            format!("the caps add up to only {sum}%"),
            "make them add up to 100%, or leave the last subset uncapped",
        );
    }
}

fn check_strategy(spread: &Spread, faults: &mut Faults) {
    /// Kruise forgets after 300 s that a subset was full, and keeps 5 s of that for itself.
    const SECONDS_FOR_ALL_MOVES: i64 = 295;
    let strategy = spread.spec().get("scheduleStrategy");
    let Some(adaptive) = strategy.get("adaptive").present() else { return };
    let at = AT_STRATEGY.key("adaptive");
    if strategy.get("type").str() != "Adaptive" {
        faults.add(
            &AT_STRATEGY.key("type"),
            "`adaptive` is set, but the type is not `Adaptive`",
            "set `type: Adaptive`, or remove `adaptive`",
        );
    }
    let moves = spread.subsets().len().saturating_sub(1) as i64;
    if moves > 0 && spread.subsets().next_back().is_some_and(|last| last.cap().is_some()) {
        faults.add(
            &at,
            "the last subset must take the pods that fit nowhere else, but has a cap",
            "remove its `maxReplicas`",
        );
    }
    let longest = SECONDS_FOR_ALL_MOVES.checked_div(moves).unwrap_or(i32::MAX.into());
    if let Some(seconds) =
        adaptive.get("rescheduleCriticalSeconds").int().filter(|seconds| !(0..=longest).contains(seconds))
    {
        let message = match seconds {
            ..0 => format!("{seconds} seconds is less than none"),
            _ => format!("{} of {seconds} s would take more than {SECONDS_FOR_ALL_MOVES} s", count(moves, "move")),
        };
        faults.add(&at.key("rescheduleCriticalSeconds"), message, format!("use 0 to {longest}"));
    }
}
