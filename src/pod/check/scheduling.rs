//! Affinity and topology spread.

use foldhash::{HashMap, HashSet};

use super::rule::Rule::{self, All, Each, EachUnindexed, EvenEmpty, Keys, Needed, OneOf, ReportedAs, With};
use super::rule::{DNS_LABEL, POSITIVE, QUALIFIED, SET, indexed};
use crate::field::{Faults, Field};
use crate::forms::labels::{Values, check_selector};
use crate::forms::scheduling::{check_node_term, check_preferred_terms, check_weight};
use crate::pod::schema::{PREFERRED, REQUIRED};
use crate::value::Value;
use crate::words::quoted;

pub(super) static AFFINITY: Rule =
    Keys(&[("nodeAffinity", NODE_AFFINITY), ("podAffinity", POD_AFFINITY), ("podAntiAffinity", POD_AFFINITY)]);

static NODE_AFFINITY: Rule = Keys(&[
    (REQUIRED, Keys(&[("nodeSelectorTerms", Needed(&Each(&NODE_TERM)))])),
    (PREFERRED, With(check_preferred_terms)),
]);
static NODE_TERM: Rule = With(|term, at, faults| check_node_term(term, Values::Checked, at, faults));

static POD_AFFINITY: Rule =
    Keys(&[(REQUIRED, Each(&POD_TERM)), (PREFERRED, Each(&All(&[With(check_weight), With(check_weighted_term)])))]);
static POD_TERM: Rule = All(&[
    Keys(&[
        ("topologyKey", Needed(&QUALIFIED)),
        ("labelSelector", SELECTOR),
        ("namespaceSelector", SELECTOR),
        ("namespaces", ReportedAs("namespace", &EachUnindexed(&DNS_LABEL))),
    ]),
    With(|term, at, faults| check_label_keys(term, "matchLabelKeys", at, faults)),
    With(|term, at, faults| check_label_keys(term, "mismatchLabelKeys", at, faults)),
    With(|term, at, faults| {
        check_keys_differ(term, term.get("mismatchLabelKeys").items().iter().map(Value::str), at, faults)
    }),
]);
static SELECTOR: Rule = With(|selector, at, faults| check_selector(selector, Values::Forgiven, at, faults));

/// Kruise leaves a constraint's `labelSelector` unchecked.
pub(super) static TOPOLOGY_SPREAD: Rule = All(&[
    Each(&Keys(&[
        ("maxSkew", Needed(&POSITIVE)),
        ("topologyKey", SET),
        ("whenUnsatisfiable", Needed(&OneOf(&["DoNotSchedule", "ScheduleAnyway"]))),
        ("minDomains", POSITIVE),
        ("nodeAffinityPolicy", NODE_POLICY),
        ("nodeTaintsPolicy", NODE_POLICY),
    ])),
    With(check_constraints),
]);
const NODE_POLICY: Rule = EvenEmpty(&OneOf(&["Honor", "Ignore"]));

fn check_weighted_term(weighted: &Value, at: &Field, faults: &mut Faults) {
    POD_TERM.check(weighted.get("podAffinityTerm"), &at.key("podAffinityTerm"), faults);
}

fn check_label_keys(term: &Value, list: &str, at: &Field, faults: &mut Faults) {
    if !term.get(list).items().is_empty() && !term.has("labelSelector") {
        faults.add(&at.key(list), format!("`{list}` has no selector to narrow"), "add `labelSelector`");
    }
    Each(&QUALIFIED).check(term.get(list), &at.key(list), faults);
}

fn check_keys_differ<'a>(term: &Value, others: impl Iterator<Item = &'a str>, at: &Field, faults: &mut Faults) {
    if !term.has("matchLabelKeys") {
        return;
    }
    let others: HashSet<_> = others.collect();
    for (index, key) in indexed(term.get("matchLabelKeys")).filter(|(_, key)| others.contains(key.str())) {
        faults.add(
            &at.key("matchLabelKeys").index(index),
            format!("{} is already selected on", quoted(key.str())),
            "keep it in one place",
        );
    }
}

fn check_constraints(constraints: &Value, at: &Field, faults: &mut Faults) {
    let mut latest = HashMap::default();
    for (index, constraint) in indexed(constraints) {
        let (key, action) = (constraint.get("topologyKey").str(), constraint.get("whenUnsatisfiable").str());
        // The cluster blames the earlier of the two.
        if let Some(earlier) = latest.insert((key, action), index) {
            let message = format!("{} is constrained twice with {}", quoted(key), quoted(action));
            faults.add(
                &at.index(earlier).renamed("topologyKey", "{topologyKey, whenUnsatisfiable}"),
                message,
                "keep one of them",
            );
        }
        let at = at.index(index);
        if constraint.has("minDomains") && action != "DoNotSchedule" {
            faults.add(
                &at.key("minDomains"),
                "`minDomains` only applies to a hard constraint",
                "remove it, or use `DoNotSchedule`",
            );
        }
        let selector = constraint.get("labelSelector");
        let labels = selector.get("matchLabels").entries().iter().map(|(key, _)| key.as_str());
        let expressions = selector.get("matchExpressions").items().iter().map(|item| item.get("key").str());
        check_label_keys(constraint, "matchLabelKeys", &at, faults);
        check_keys_differ(constraint, labels.chain(expressions), &at, faults);
    }
}
