//! Requests, limits, claims and resize policies.

use foldhash::{HashMap, HashSet};

use super::rule::Rule::{Keys, OneOf};
use super::rule::{DNS_LABEL, Seen, indexed};
use crate::field::{Faults, Field};
use crate::forms::names::Name;
use crate::quantity::{Quantity, UNIT};
use crate::value::Value;
use crate::words::{misspelt, quoted};

const STANDARD: [&str; 3] = ["cpu", "memory", "ephemeral-storage"];
/// Up to this many limits are searched one by one.
const FEW: usize = 16;

fn is_extended(name: &str) -> bool {
    name.contains('/') && !name.contains("kubernetes.io/")
}

fn is_huge_pages(name: &str) -> bool {
    name.starts_with("hugepages-")
}

/// A null that a patch leaves in a list of amounts is read as zero.
fn amount(value: &Value) -> Option<Quantity> {
    Quantity::of(value.present().unwrap_or(&Value::Int(0))).map(Quantity::rounded)
}

pub(super) fn check_amounts(resources: &Value, at: &Field, faults: &mut Faults) {
    let (limits, requests) = (resources.get("limits"), resources.get("requests"));
    let (at_limits, at_requests) = (at.key("limits"), at.key("requests"));
    check_list(limits, &at_limits, faults);
    check_list(requests, &at_requests, faults);
    let many: Option<HashMap<_, _>> =
        (limits.entries().len() > FEW).then(|| limits.entries().iter().map(|(name, limit)| (name, limit)).collect());
    for (name, request) in requests.entries() {
        let Some(request) = amount(request) else { continue };
        let limit = many.as_ref().map_or_else(|| limits.as_map()?.get(name), |many| many.get(name).copied());
        let is_exclusive = is_extended(name) || is_huge_pages(name);
        match limit.and_then(amount) {
            Some(limit) if request.nanos > limit.nanos || is_exclusive && request.nanos < limit.nanos => {
                let relation = if is_exclusive { "differs from" } else { "is above" };
                let message = format!("the request of {request} for {} {relation} its limit of {limit}", quoted(name));
                faults.add(&at_requests.unreported(name), message, "patch the request and the limit together");
            }
            None if is_exclusive => {
                let message = format!("{} cannot be overcommitted, so it needs a limit", quoted(name));
                faults.add(&at_limits, message, format!("set a limit of {request}"));
            }
            _ => {}
        }
    }
    check_huge_pages(&[limits, requests], at, faults);
}

/// The cluster checks the overhead as if it were a container's limits.
pub(super) fn check_overhead(overhead: &Value, at: &Field, faults: &mut Faults) {
    check_list(overhead, &at.renamed("", "limits"), faults);
    check_huge_pages(&[overhead], at, faults);
}

fn check_huge_pages(lists: &[&Value], at: &Field, faults: &mut Faults) {
    let names = || lists.iter().flat_map(|list| list.entries()).map(|(name, _)| name.as_str());
    if names().any(is_huge_pages) && !names().any(|name| matches!(name, "cpu" | "memory")) {
        faults.add(at, "huge pages cannot be the only resource", "add a request or limit for `cpu` or `memory`");
    }
}

fn check_list(amounts: &Value, at: &Field, faults: &mut Faults) {
    for (name, value) in amounts.entries() {
        let at = at.entry(name);
        check_name(name, &at, faults);
        match amount(value) {
            Some(amount) if amount.nanos < 0 => _ = faults.add(&at, format!("{amount} is negative"), "use 0 or more"),
            Some(amount) if is_extended(name) && amount.nanos % UNIT != 0 => {
                faults.add(&at, format!("{} comes in whole units, not {amount}", quoted(name)), "use a whole number");
            }
            _ => {}
        }
    }
}

fn check_name(name: &str, at: &Field, faults: &mut Faults) {
    if STANDARD.contains(&name) {
        return;
    }
    // Quotas put `requests.` before an extended resource's name.
    let is_known =
        if is_extended(name) { !name.starts_with("requests.") } else { name.contains('/') || is_huge_pages(name) };
    if is_known {
        return Name::Qualified.check(name, at, faults);
    }
    let hint = match misspelt(name, STANDARD) {
        Some(name) => format!("did you mean `{name}`?"),
        None => "use `cpu`, `memory`, `ephemeral-storage`, `hugepages-<size>` or a name like `example.com/gpu`".into(),
    };
    faults.add(at, format!("{} is not a container resource", quoted(name)), hint);
}

pub(super) fn check_claims(claims: &Value, declared: &HashSet<&str>, at: &Field, faults: &mut Faults) {
    let mut taken: HashMap<&str, HashSet<&str>> = HashMap::default();
    for (index, claim) in indexed(claims) {
        let (name, request) = (claim.get("name").str(), claim.get("request").str());
        // An entry without a request takes all of its claim.
        let requests = taken.entry(name).or_default();
        let overlaps = requests.contains("") || (request.is_empty() && !requests.is_empty());
        if !requests.insert(request) || overlaps {
            let hint = "name it once, or once for each `request`";
            faults.add(&at.index(index), format!("the claim {} is used twice", quoted(name)), hint);
        }
        if !declared.contains(name) {
            let message = format!("the pod has no resource claim named {}", quoted(name));
            faults.add(&at.index(index), message, "add it to `resourceClaims`");
        }
        Keys(&[("request", DNS_LABEL)]).check(claim, &at.index(index), faults);
    }
}

/// Only a repeat is reported with its index.
pub(super) fn check_resize_policy(policies: &Value, spec: &Value, at: &Field, faults: &mut Faults) {
    let mut seen = Seen::default();
    for (index, policy) in indexed(policies) {
        let (resource, restart) = (policy.get("resourceName"), policy.get("restartPolicy"));
        seen.check(resource.str(), &at.index(index), faults);
        let at = at.unreported_index(index);
        OneOf(&["cpu", "memory"]).check(resource, &at.unreported("resourceName"), faults);
        OneOf(&["NotRequired", "RestartContainer"]).check(restart, &at.unreported("restartPolicy"), faults);
        if restart.str() == "RestartContainer" && spec.get("restartPolicy").str() == "Never" {
            faults.add(&at, "a pod that never restarts cannot restart to be resized", "use `NotRequired`");
        }
    }
}
