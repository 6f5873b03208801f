//! A set's Machines, and how each stands against the template.

use super::domain::{Domain, Site, decoded_spec, position, sites};
use super::placement::{Occupied, place};
use super::provider::{comparable, differences};
use super::set::{self, is_deleting, labels, machine_name, selects, template};
use crate::value::{Text, Value};

/// A Machine that the operator would replace.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Outdated {
    pub index: i64,
    pub machine: Text,
    /// The dotted paths at which its provider spec differs from the one it should have.
    pub fields: Vec<String>,
}

#[derive(Clone, Debug)]
pub(super) struct Machine {
    pub name: Text,
    /// The number that its name ends in.
    named_index: Option<i64>,
    /// Sorts older Machines first: how many were made in the play up to this one, and the creation timestamp.
    pub birth: (usize, Text),
    pub domain: Domain,
    /// Its provider spec, as it is compared.
    spec: Value,
    pub ready: bool,
    pub deleting: bool,
    /// Whether it will never turn ready.
    pub failed: bool,
    pub has_error: bool,
    pub has_drain_hook: bool,
    /// Its index at the last [`Fleet::survey`], if one could be told.
    pub index: Option<i64>,
    /// Whether it had the spec of that index.
    pub up_to_date: bool,
}

impl Machine {
    fn read(machine: &Value, has_domains: bool) -> Self {
        let (name, status, spec) = (machine.at("metadata.name").text(), machine.get("status"), decoded_spec(machine));
        let phase = status.get("phase").str();
        Self {
            named_index: name.rsplit('-').next().and_then(|digits| digits.parse::<i32>().ok()).map(i64::from),
            name,
            birth: (0, machine.at("metadata.creationTimestamp").text()),
            domain: Domain::of(&spec),
            spec: comparable(&spec, has_domains),
            // Nodes are not read: one that a Machine refers to is taken to be Ready.
            ready: status.has("nodeRef") && matches!(phase, "Running" | "Deleting"),
            deleting: is_deleting(machine),
            failed: phase == "Failed",
            has_error: !status.get("errorMessage").str().is_empty(),
            has_drain_hook: !machine.at("spec.lifecycleHooks.preDrain").items().is_empty(),
            index: None,
            up_to_date: false,
        }
    }

    pub fn is_stale(&self) -> bool {
        !self.up_to_date || self.deleting
    }

    pub fn is_updated(&self) -> bool {
        self.up_to_date && self.ready
    }

    pub fn is_pending(&self) -> bool {
        !self.is_stale() && !self.ready
    }
}

/// A set with its Machines.
pub(super) struct Fleet<'a> {
    pub set: &'a Value,
    pub machines: Vec<Machine>,
    /// The template's provider spec, decoded.
    pub base: Value,
    sites: Vec<Site>,
    /// Each index with the position of its site, at the last [`Self::survey`].
    places: Vec<(i64, usize)>,
    /// How many Machines the play has made.
    made: usize,
}

impl<'a> Fleet<'a> {
    pub fn new(set: &'a Value, machines: &[Value]) -> Self {
        let sites = sites(set);
        let own = machines.iter().filter(|machine| selects(set, machine));
        let mut machines: Vec<_> = own.map(|machine| Machine::read(machine, !sites.is_empty())).collect();
        machines.sort_unstable_by(|a, b| (a.named_index, &a.name).cmp(&(b.named_index, &b.name)));
        let mut fleet = Self { set, machines, base: decoded_spec(template(set)), sites, places: Vec::new(), made: 0 };
        fleet.survey();
        fleet
    }

    /// Works out afresh where each index belongs, and so which Machines are up to date.
    pub fn survey(&mut self) {
        let occupied: Vec<Occupied> = self
            .machines
            .chunk_by(|a, b| a.named_index == b.named_index)
            .filter_map(|machines| {
                let newest = machines.iter().max_by_key(|machine| &machine.birth)?;
                let leaving = machines.iter().all(|machine| machine.deleting);
                Some(Occupied { index: newest.named_index?, domain: position(&self.sites, &newest.domain), leaving })
            })
            .collect();
        self.places = place(self.sites.len(), set::size(self.set), &occupied);
        let mut machines = std::mem::take(&mut self.machines);
        for machine in &mut machines {
            machine.index = machine.named_index.or_else(|| self.index_in(&machine.domain));
            machine.up_to_date = machine.index.is_some_and(|index| self.wanted(index) == machine.spec);
        }
        self.machines = machines;
    }

    /// The index of a Machine whose name has none: the first that belongs in its domain.
    fn index_in(&self, domain: &Domain) -> Option<i64> {
        let site = position(&self.sites, domain)?;
        self.places.iter().find(|(_, place)| *place == site).map(|(index, _)| *index)
    }

    /// The provider spec for a new Machine at `index`. There is none if domains are listed and the index has none.
    pub fn spec_for(&self, index: i64) -> Option<&Value> {
        if self.sites.is_empty() {
            return Some(&self.base);
        }
        let (_, site) = self.places.get(self.places.binary_search_by_key(&index, |(index, _)| *index).ok()?)?;
        self.sites.get(*site).map(|site| &site.spec)
    }

    fn wanted(&self, index: i64) -> Value {
        comparable(self.spec_for(index).unwrap_or(&self.base), !self.sites.is_empty())
    }

    pub fn at(&self, index: i64) -> impl Iterator<Item = &Machine> + Clone {
        self.machines.iter().filter(move |machine| machine.index == Some(index))
    }

    /// The indexes that have Machines, and then the lowest free ones that make up the set's size, in order.
    pub fn indexes(&self) -> Vec<i64> {
        let mut indexes: Vec<i64> = self.machines.iter().filter_map(|machine| machine.index).collect();
        indexes.sort_unstable();
        indexes.dedup();
        let missing = set::size(self.set).saturating_sub(indexes.len());
        let free: Vec<i64> = (0..).filter(|index| !indexes.contains(index)).take(missing).collect();
        indexes.extend(free);
        indexes.sort_unstable();
        indexes
    }

    /// Makes a Machine that is not ready yet.
    pub fn create(&mut self, index: i64, spec: &Value) {
        self.made += 1;
        let object = new_machine(self.set, &machine_name(self.set, &format!("new{}-", self.made), index), spec);
        let machine = Machine { birth: (self.made, Text::new()), ..Machine::read(&object, !self.sites.is_empty()) };
        let position = self.machines.partition_point(|other| other.named_index <= machine.named_index);
        self.machines.insert(position, machine);
    }
}

fn new_machine(set: &Value, name: &str, spec: &Value) -> Value {
    let mut machine = Value::Null;
    *machine.entry("apiVersion") = "machine.openshift.io/v1beta1".into();
    *machine.entry("kind") = "Machine".into();
    *machine.entry_at("metadata.name") = name.into();
    *machine.entry_at("metadata.namespace") = set.at("metadata.namespace").clone();
    *machine.entry_at("metadata.labels") = labels(template(set)).clone();
    *machine.entry("spec") = template(set).get("spec").clone();
    *machine.entry_at("spec.providerSpec.value") = spec.clone();
    machine
}

/// The set's Machines whose provider spec is not the template's with the domain of their index, in index order.
pub(crate) fn outdated(set: &Value, machines: &[Value]) -> Vec<Outdated> {
    let fleet = Fleet::new(set, machines);
    if fleet.base.is_null() {
        return Vec::new();
    }
    let mut outdated = Vec::new();
    for machine in fleet.machines.iter().filter(|machine| !machine.up_to_date) {
        let Some(index) = machine.index else { continue };
        let fields = differences(&fleet.wanted(index), &machine.spec);
        if !fields.is_empty() && !machine.spec.is_null() {
            let position = outdated.partition_point(|other: &Outdated| other.index <= index);
            outdated.insert(position, Outdated { index, machine: machine.name.clone(), fields });
        }
    }
    outdated
}

/// The healthy, up-to-date Machines that a set would have.
pub(crate) fn assumed_machines(set: &Value) -> Vec<Value> {
    let fleet = Fleet::new(set, &[]);
    let running = |index| {
        let name = machine_name(set, "", index);
        let mut machine = new_machine(set, &name, fleet.spec_for(index)?);
        *machine.entry_at("status.phase") = "Running".into();
        *machine.entry_at("status.nodeRef.name") = name.as_str().into();
        Some(machine)
    };
    fleet.indexes().into_iter().filter_map(running).collect()
}
