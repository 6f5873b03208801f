//! May this pod go? The one decision that admission, drains, rollouts and rules all ask for.

use jiff::Timestamp;

use super::{Failure, Status, Tally};
use crate::model::{Budget, Kind, Namespace, Operation, Phase, Pod};
use crate::parallel;
use crate::settings::Gates;
use crate::words::listed;

/// Past this many unconfirmed disruptions, both kinds of budget refuse more.
const MOST_RECORDS: usize = 2000;

/// One budget, as it stands.
#[derive(Clone, Debug)]
pub(crate) struct Account<'a> {
    pub budget: &'a Budget,
    pub status: Status,
    /// While it fails it grants nothing.
    pub failure: Option<Failure>,
    /// The pods that make it fail, by their positions.
    pub spoilers: Vec<usize>,
}

/// The budgets of a namespace, as disruptions spend them and new pods refill them.
#[derive(Clone, Debug)]
pub(crate) struct Ledger<'a> {
    pub accounts: Vec<Account<'a>>,
    pub gates: Gates,
    pub now: Timestamp,
}

/// The accounts that have a say about one pod.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Guards {
    /// Those that count it.
    pub counted_by: Vec<usize>,
    /// The one PodUnavailableBudget that is asked about it.
    pub linked: Option<usize>,
}

/// Why a pod may go.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Passage {
    /// No budget has a say.
    Unguarded,
    /// It is not serving, so its going costs nothing.
    Unready,
    /// It took room from a budget.
    Spent,
}

/// Why a pod may not go.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Refusal {
    NoRoom(usize),
    /// The controller has not computed a status for the present spec, or cannot.
    Unsynced(usize),
    Overlap(Vec<usize>),
}

impl<'a> Account<'a> {
    pub fn new(budget: &'a Budget, status: Status) -> Self {
        Self { budget, status, failure: None, spoilers: Vec::new() }
    }

    pub fn computed(budget: &'a Budget, tally: Tally) -> Self {
        Self { budget, status: tally.status, failure: tally.failure, spoilers: tally.spoilers }
    }

    /// What its controller does on seeing this many more healthy pods.
    fn recount(&mut self, change: i64) {
        self.status.healthy += change;
        self.status.allowed = self.status.sum(self.budget).room();
    }

    /// How many healthy pods it lets go at once.
    fn room(&self) -> i64 {
        let status = &self.status;
        match self.budget.kind() {
            Kind::PodUnavailableBudget if status.desired == 0 || self.failure.is_some() => i64::MAX,
            _ if self.failure.is_some() || status.disrupted.len() + status.unavailable.len() > MOST_RECORDS => 0,
            _ => status.allowed.max(0),
        }
    }
}

impl<'a> Ledger<'a> {
    /// Computes every budget of a namespace, and the guards of each of its pods.
    pub fn of(namespace: &'a Namespace, gates: Gates, now: Timestamp) -> (Self, Vec<Guards>) {
        let mut guards = vec![Guards::default(); namespace.pods().pods.len()];
        let mut accounts = Vec::new();
        let tallies = parallel::map(&namespace.budgets, |budget| (budget, Tally::trusting(namespace, budget, now)));
        for (account, (budget, tally)) in tallies.enumerate() {
            for (position, pod) in &tally.pods {
                let Some(guards) = guards.get_mut(*position) else { continue };
                guards.counted_by.push(account);
                if budget.will_link(pod) {
                    guards.linked.get_or_insert(account);
                }
            }
            accounts.push(Account::computed(budget, tally));
        }
        for ((_, pod), guards) in namespace.pods().iter().zip(&mut guards) {
            if let Some(name) = pod.related_budget() {
                let key = (name, Kind::PodUnavailableBudget);
                guards.linked = namespace
                    .budgets
                    .binary_search_by(|budget| (budget.meta.name().as_str(), budget.kind()).cmp(&key))
                    .ok();
            }
        }
        (Self { accounts, gates, now }, guards)
    }

    /// A copy of only the accounts that guard one pod, on which to try something out, and its guards in that copy.
    pub fn excerpt(&self, guards: &Guards) -> (Self, Guards) {
        let uncounted = guards.linked.filter(|linked| !guards.counted_by.contains(linked));
        let indexes = || guards.counted_by.iter().copied().chain(uncounted);
        let accounts = indexes().filter_map(|index| self.accounts.get(index).cloned()).collect();
        let linked = indexes().position(|index| Some(index) == guards.linked);
        (
            Self { accounts, gates: self.gates, now: self.now },
            Guards { counted_by: (0..guards.counted_by.len()).collect(), linked },
        )
    }

    /// Asks for a pod to be disrupted. Kruise is asked first, and keeps what it granted even if a
    /// PodDisruptionBudget then refuses.
    pub fn request(&mut self, operation: Operation, pod: &Pod, guards: &Guards) -> Result<Passage, Refusal> {
        let by_kruise = self.ask_kruise(operation, pod, guards)?;
        let by_server =
            if operation == Operation::Evict { self.ask_api_server(pod, guards)? } else { Passage::Unguarded };
        Ok(if by_server == Passage::Unguarded || by_kruise == Passage::Spent { by_kruise } else { by_server })
    }

    fn ask_kruise(&mut self, operation: Operation, pod: &Pod, guards: &Guards) -> Result<Passage, Refusal> {
        let Some((index, account)) = self.protector(operation, pod, guards) else { return Ok(Passage::Unguarded) };
        if !pod.is_healthy_for(Kind::PodUnavailableBudget) {
            Ok(Passage::Unready)
        } else if account.status.has_recorded(pod.meta.name()) {
            Ok(Passage::Spent)
        } else {
            self.spend(index, operation, pod, guards)
        }
    }

    fn protector(&self, operation: Operation, pod: &Pod, guards: &Guards) -> Option<(usize, &Account<'a>)> {
        let (index, account) = guards.linked.and_then(|index| Some((index, self.accounts.get(index)?)))?;
        (self.gates.guards(account.budget, operation) && !account.budget.exempts(pod)).then_some((index, account))
    }

    fn ask_api_server(&mut self, pod: &Pod, guards: &Guards) -> Result<Passage, Refusal> {
        let mut matching = guards
            .counted_by
            .iter()
            .filter_map(|index| Some((*index, self.accounts.get(*index)?)))
            .filter(|(_, account)| !account.budget.is_kruise());
        let Some((index, account)) = matching.next() else { return Ok(Passage::Unguarded) };
        if !pod.is_active() || pod.phase == Phase::Pending {
            return Ok(Passage::Unready);
        }
        let others: Vec<_> = matching.map(|(index, _)| index).collect();
        let Status { healthy, desired, stale, .. } = account.status;
        let is_met = account.failure.is_none() && healthy >= desired && desired > 0;
        if !others.is_empty() {
            Err(Refusal::Overlap([vec![index], others].concat()))
        } else if !pod.ready && (is_met || account.budget.always_allows_unready()) {
            Ok(Passage::Unready)
        } else if stale || account.failure.is_some() {
            Err(Refusal::Unsynced(index))
        } else {
            self.spend(index, Operation::Evict, pod, guards)
        }
    }

    fn spend(&mut self, index: usize, operation: Operation, pod: &Pod, guards: &Guards) -> Result<Passage, Refusal> {
        let account =
            self.accounts.get_mut(index).filter(|account| account.room() > 0).ok_or(Refusal::NoRoom(index))?;
        let status = &mut account.status;
        let was_counted = guards.counted_by.contains(&index)
            && pod.is_healthy_for(account.budget.kind())
            && !status.has_recorded(pod.meta.name());
        status.healthy -= i64::from(was_counted);
        status.allowed = (status.allowed - 1).max(0);
        let records = if operation == Operation::Update { &mut status.unavailable } else { &mut status.disrupted };
        records.insert(pod.meta.name().clone(), self.now);
        Ok(Passage::Spent)
    }

    /// The controllers see that the pod at `position` is gone.
    pub fn depart(&mut self, position: usize, pod: &Pod, guards: &Guards) {
        self.update(guards, |account| {
            let was_recorded = account
                .status
                .disrupted
                .remove(pod.meta.name())
                .or(account.status.unavailable.remove(pod.meta.name()))
                .is_some();
            account.recount(-i64::from(pod.is_healthy_for(account.budget.kind()) && !was_recorded));
            // Only a finished pod is not replaced by another that fails the budget in the same way.
            if pod.phase == Phase::Finished && !account.spoilers.is_empty() {
                account.spoilers.retain(|spoiler| *spoiler != position);
                account.failure.take_if(|_| account.spoilers.is_empty());
            }
        });
    }

    /// The controllers see that a pod has stayed after all, and give back what it was granted.
    pub fn stay(&mut self, pod: &Pod, guards: &Guards) {
        self.update(guards, |account| {
            let was_recorded = account.status.disrupted.remove(pod.meta.name()).is_some();
            account.recount(i64::from(was_recorded && pod.is_healthy_for(account.budget.kind())));
        });
    }

    /// The controllers see this many more healthy pods, or fewer.
    pub fn arrive(&mut self, guards: &Guards, pods: i64) {
        self.update(guards, |account| account.recount(pods));
    }

    /// Asks for up to `wanted` healthy pods like `pod` to be deleted or updated, and sees those that may go gone.
    pub fn take(&mut self, operation: Operation, pod: &Pod, guards: &Guards, wanted: i64) -> i64 {
        let granted = self.protector(operation, pod, guards).map_or(wanted, |(_, account)| account.room().min(wanted));
        self.arrive(guards, -granted);
        granted
    }

    fn update(&mut self, guards: &Guards, mut change: impl FnMut(&mut Account)) {
        for index in &guards.counted_by {
            self.accounts.get_mut(*index).map(&mut change);
        }
    }

    /// The accounts that a refusal names.
    pub fn behind<'s>(&'s self, refusal: &'s Refusal) -> impl Iterator<Item = &'s Account<'a>> {
        let indexes = match refusal {
            Refusal::NoRoom(index) | Refusal::Unsynced(index) => std::slice::from_ref(index),
            Refusal::Overlap(indexes) => indexes,
        };
        indexes.iter().filter_map(|index| self.accounts.get(*index))
    }

    /// The HTTP status of a refusal. kubectl retries only 429.
    pub fn code(&self, refusal: &Refusal) -> u16 {
        match refusal {
            Refusal::Overlap(_) => 500,
            _ if self.behind(refusal).any(|account| account.budget.is_kruise()) => 403,
            _ => 429,
        }
    }

    /// A refusal in words, with its sum.
    pub fn explain(&self, refusal: &Refusal) -> String {
        let names = listed(self.behind(refusal).map(|account| &account.budget.meta.id));
        match (refusal, self.behind(refusal).next()) {
            (Refusal::Overlap(_), _) | (_, None) => {
                format!("{names} select the same pod, and an eviction can answer to only one")
            }
            (_, Some(Account { failure: Some(failure), .. })) => format!("{names} cannot be computed: {failure}"),
            (Refusal::Unsynced(_), _) => format!("{names} has not been computed since it last changed"),
            (_, Some(Account { budget, status, .. })) if status.sum(budget).room() > 0 => {
                format!("{names} has granted its room to other pods")
            }
            (_, Some(Account { budget, status, .. })) => format!("{names} has no room: {}", status.sum(budget)),
        }
    }
}

impl Budget {
    /// Whether Kruise lets this pod go on purpose.
    pub(crate) fn exempts(&self, pod: &Pod) -> bool {
        pod.waives_protection() || self.ignored.as_ref().is_some_and(|ignored| ignored.matches(&pod.meta.labels))
    }

    /// Whether Kruise will link a pod that it selects to this budget, because one of the two does not exist yet.
    pub(crate) fn will_link(&self, pod: &Pod) -> bool {
        self.is_kruise() && (pod.assumed || (pod.meta.is_stored() && !self.meta.is_stored()))
    }
}
