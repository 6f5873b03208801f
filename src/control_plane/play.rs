//! A set played through, wave by wave: the operator's passes, and the Machines that come and go around them.

use serde::Serialize;

use super::controller::{Action, obstacle, pass};
use super::fleet::{Fleet, Machine};
use super::set::{self, is_active, is_deleting, is_on_delete};
use crate::report::Ending;
use crate::value::{Text, Value};
use crate::words::{listed, quoted};

/// Far more than a control plane has. A pass removes one Machine an index, so the cost is their square.
const MOST_MACHINES: usize = 100;
/// Far more than [`MOST_MACHINES`] need.
const MOST_PASSES: usize = 1000;

/// How a set's Machines get to its template.
#[derive(Clone, Debug)]
pub(crate) struct Played {
    pub desired: i64,
    /// At least one.
    pub waves: Vec<MachineWave>,
    pub ending: Ending,
}

/// The Machines once the operator has nothing left to do until another turns ready.
#[derive(Clone, Debug)]
pub(crate) struct MachineWave {
    pub old: i64,
    /// The up-to-date Machines, ready or not, deleting or not.
    pub new: i64,
    pub ready: i64,
    /// The indexes that have an up-to-date Machine.
    pub updated: Vec<i64>,
    pub machines: Vec<MachineState>,
}

/// A control plane Machine in one wave of a rollout.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct MachineState {
    /// Its place in the set, or -1 if that cannot be told.
    pub index: i64,
    /// Its name. That of a Machine which is yet to be made has `new` and a number for its random part.
    pub name: Text,
    /// Its zone, or empty if its provider spec names none.
    pub domain: Text,
    /// Whether it has the template's provider spec, with the failure domain of its index.
    pub up_to_date: bool,
    /// Whether it runs a Node.
    pub ready: bool,
    /// Whether it has been deleted, and a hook still holds it.
    pub deleting: bool,
}

/// Plays `set`, as applied, over the Machines of its namespace.
pub(crate) fn play(set: &Value, machines: &[Value], new_machines_ready: bool) -> Played {
    let mut fleet = Fleet::new(set, machines);
    let mut waves = Vec::new();
    let mut passes = 0..MOST_PASSES;
    let blocked = loop {
        let blocked = settle(&mut fleet, &mut passes);
        waves.push(wave(&fleet));
        if !new_machines_ready || !turn_ready(&mut fleet) {
            break blocked;
        }
    };
    Played { desired: set::replicas(set), waves, ending: ending(&fleet, blocked) }
}

/// Runs the operator until it changes nothing, and gives what blocks it, if anything does.
fn settle(fleet: &mut Fleet, passes: &mut impl Iterator) -> Option<String> {
    if fleet.machines.len() > MOST_MACHINES {
        return Some(format!(
            "the set selects {} machines, and at most {MOST_MACHINES} are played",
            fleet.machines.len()
        ));
    }
    for _ in passes {
        finish_deletions(fleet);
        let obstacle = obstacle(fleet);
        if obstacle.is_some() || hold(fleet.set).is_some() {
            return obstacle;
        }
        let (actions, unplaced) = pass(fleet);
        if actions.is_empty() {
            // Domains are dealt to the highest free indexes, but the lowest are filled.
            return unplaced.map(|index| format!("the operator finds no failure domain for the empty index {index}"));
        }
        actions.into_iter().for_each(|action| apply(fleet, action));
    }
    Some("the operator keeps replacing machines".to_owned())
}

fn apply(fleet: &mut Fleet, action: Action) {
    match action {
        Action::Delete(name) => {
            fleet.machines.iter_mut().filter(|machine| machine.name == name).for_each(|machine| machine.deleting = true)
        }
        // The operator looks again before it creates, and its earlier actions may have changed where an index belongs.
        Action::Create { index, spec } if fleet.at(index).all(Machine::is_stale) => fleet.create(index, &spec),
        Action::Create { .. } => {}
    }
    fleet.survey();
}

/// A deletion finishes at once, unless a drain hook holds it, as etcd's does, until the index has a ready successor.
fn finish_deletions(fleet: &mut Fleet) {
    let serving = fleet.machines.iter().filter(|machine| machine.ready && !machine.deleting);
    let served: Vec<_> = serving.map(|machine| machine.index).collect();
    fleet.machines.retain(|machine| !machine.deleting || (machine.has_drain_hook && !served.contains(&machine.index)));
    fleet.survey();
}

/// Makes every pending Machine that can be ready so, and tells whether there was one.
fn turn_ready(fleet: &mut Fleet) -> bool {
    let starting = fleet.machines.iter_mut().filter(|machine| machine.is_pending() && !machine.failed);
    starting.fold(false, |_, machine| {
        machine.ready = true;
        true
    })
}

fn wave(fleet: &Fleet) -> MachineWave {
    let mut machines: Vec<MachineState> = Vec::new();
    for machine in &fleet.machines {
        let &Machine { up_to_date, ready, deleting, .. } = machine;
        let (index, name, domain) = (machine.index.unwrap_or(-1), machine.name.clone(), machine.domain.zone());
        let position = machines.partition_point(|other| other.index <= index);
        machines.insert(position, MachineState { index, name, domain, up_to_date, ready, deleting });
    }
    let mut updated: Vec<i64> = machines.iter().filter(|state| state.up_to_date).map(|state| state.index).collect();
    let new = updated.len() as i64;
    updated.dedup();
    let ready = machines.iter().filter(|state| state.ready).count() as i64;
    MachineWave { old: machines.len() as i64 - new, new, ready, updated, machines }
}

/// Why the operator has been told to leave the set alone, if it has.
fn hold(set: &Value) -> Option<&'static str> {
    if is_deleting(set) {
        Some("the set is being deleted, so the operator leaves its machines alone")
    } else {
        (!is_active(set)).then_some("the set is `Inactive`, so no machine is replaced until it is `Active`")
    }
}

fn ending(fleet: &Fleet, blocked: Option<String>) -> Ending {
    let is_done = |index| matches!(fleet.at(index).collect::<Vec<_>>()[..], [only] if only.ready && !only.is_stale());
    let names = |wanted: fn(&Machine) -> bool| {
        let mut machines = fleet.machines.iter().filter(|machine| wanted(machine)).peekable();
        machines.peek().is_some().then(|| listed(machines.map(|machine| quoted(&machine.name))))
    };
    if blocked.is_none() && fleet.indexes().into_iter().all(is_done) {
        Ending::Completes
    } else if let Some(reason) = hold(fleet.set) {
        Ending::Held(reason.to_owned())
    } else if let Some(reason) = blocked {
        Ending::Stuck(reason)
    } else if let Some(names) = names(|machine| machine.is_pending() && machine.failed) {
        Ending::Stuck(format!("it waits for someone to delete the failed {names}"))
    } else if let Some(names) = names(Machine::is_pending) {
        Ending::Stuck(format!("it waits for {names} to become ready"))
    } else if let Some(names) = names(|machine| machine.deleting) {
        Ending::Stuck(format!("it waits for a `preDrain` hook to release {names}"))
    } else {
        let waiting = format!("waits for someone to delete {}", names(Machine::is_stale).unwrap_or_default());
        if is_on_delete(fleet.set) {
            Ending::Held(format!("the `OnDelete` strategy {waiting}"))
        } else {
            Ending::Stuck(format!("it has no room for another machine, and {waiting}"))
        }
    }
}
