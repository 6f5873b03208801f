//! One pass of the operator over a set's Machines.

use super::domain::sites;
use super::fleet::{Fleet, Machine};
use super::provider::Platform;
use super::set::{self, failure_domains, is_on_delete};
use crate::value::{Text, Value};
use crate::words::{count, quoted};

/// What the operator does to the Machines.
pub(super) enum Action {
    Create { index: i64, spec: Value },
    Delete(Text),
}

/// Why the operator will not touch any Machine, if it will not.
pub(super) fn obstacle(fleet: &Fleet) -> Option<String> {
    broken_set(fleet).or_else(|| unreadable_machine(fleet)).or_else(|| degraded(fleet))
}

fn broken_set(fleet: &Fleet) -> Option<String> {
    let set = fleet.set;
    let listed = Platform::of_domains(failure_domains(set));
    if !set::has_valid_replicas(set) {
        Some("`replicas` must be 3 or 5".to_owned())
    } else if !matches!(set::strategy(set), "RollingUpdate" | "OnDelete") {
        Some(format!("the operator has no strategy {}", quoted(set::strategy(set))))
    } else if fleet.base.is_null() {
        Some("the template has no provider spec".to_owned())
    } else if !set::selects(set, set::template(set)) {
        Some("the selector does not match the template's labels".to_owned())
    } else if listed != Platform::of_spec(&fleet.base) && !sites(set).is_empty() {
        Some("the failure domains are for another platform than the provider spec".to_owned())
    } else {
        None
    }
}

fn unreadable_machine(fleet: &Fleet) -> Option<String> {
    fleet.machines.iter().find_map(|machine| {
        let problem = if machine.domain.platform != Platform::of_spec(&fleet.base) {
            "is on another platform than the template"
        } else if machine.index.is_none() {
            "has no index, neither at the end of its name nor by its failure domain"
        } else {
            return None;
        };
        Some(format!("machine {} {problem}", quoted(&machine.name)))
    })
}

fn degraded(fleet: &Fleet) -> Option<String> {
    let (indexes, size) = (fleet.indexes(), set::size(fleet.set));
    if indexes.len() > size {
        return Some(format!(
            "the machines have {} indexes, but the set has {}",
            indexes.len(),
            count(size, "replica")
        ));
    }
    // The operator counts indexes with only unready Machines, so an empty index gets a set past this check.
    let is_down = |index: &i64| fleet.at(*index).next().is_some() && fleet.at(*index).all(|machine| !machine.ready);
    if indexes.iter().all(is_down) {
        return Some("no machine is ready, so the operator does nothing".to_owned());
    }
    indexes.into_iter().find_map(|index| {
        let machines = fleet.at(index);
        if is_on_delete(fleet.set) && machines.clone().filter(|machine| machine.is_updated()).count() > 1 {
            return Some(format!("index {index} has several up-to-date machines, and all but one must be deleted"));
        }
        let failed = machines.clone().find(|machine| machine.is_pending() && machine.has_error)?;
        let is_replacement = machines.clone().any(Machine::is_stale);
        is_replacement.then(|| format!("the replacement {} has failed, and must be deleted", quoted(&failed.name)))
    })
}

/// What the operator decides on one view of the Machines, and the index at which it gave up, if it did.
pub(super) fn pass(fleet: &Fleet) -> (Vec<Action>, Option<i64>) {
    let on_delete = is_on_delete(fleet.set);
    // The limit is on the total, not on the indexes under way, so a missing Machine lets two be replaced at once.
    let mut room = (set::size(fleet.set) + 1).saturating_sub(fleet.machines.len());
    let mut actions = Vec::new();
    for index in fleet.indexes() {
        let machines: Vec<&Machine> = fleet.at(index).collect();
        let needs_machine = if on_delete {
            matches!(machines[..], [] | [Machine { deleting: true, .. }])
        } else {
            let surplus = surplus(&machines).filter(|machine| !machine.deleting);
            actions.extend(surplus.map(|machine| Action::Delete(machine.name.clone())));
            room > 0 && machines.iter().all(|machine| machine.is_stale())
        };
        if needs_machine {
            let Some(spec) = fleet.spec_for(index) else { return (actions, Some(index)) };
            actions.push(Action::Create { index, spec: spec.clone() });
            room = room.saturating_sub(1);
        }
    }
    (actions, None)
}

/// The Machine of an index that a rolling update removes next.
fn surplus<'a>(machines: &[&'a Machine]) -> Option<&'a Machine> {
    let updated = machines.iter().copied().filter(|machine| machine.is_updated());
    let mut stale = machines.iter().copied().filter(|machine| machine.is_stale());
    match updated.clone().count() {
        _ if machines.len() < 2 => None,
        0 => stale.find(|machine| !machine.ready),
        1 => stale.min_by_key(|machine| machine.ready),
        _ => updated.min_by_key(|machine| &machine.birth),
    }
}
