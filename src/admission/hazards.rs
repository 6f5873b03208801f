//! Which hazards a request introduces, and whether they deny it or warn.

use std::cell::LazyCell;

use super::Admission;
use super::fetcher::is_same;
use super::surroundings::selects_something;
use crate::model::{Cluster, Meta, Object, PodMode, View};
use crate::report::{Finding, Gaps};
use crate::rules::{Found, Scope};

impl Admission<'_> {
    pub(super) fn judge_hazards(&mut self, object: &Object, stored: Option<&Object>) {
        let after = self.surroundings(object, stored);
        let alone = LazyCell::new(|| self.hazards_alone(object));
        // A hazard that rests on part of a namespace may be false, so then only those of the object alone are given.
        let introduced = if self.fetcher.has_failed() {
            let earlier = stored.map(|stored| self.hazards_alone(stored)).unwrap_or_default();
            let hazards = if is_alone(&after) { self.hazards(&after, object) } else { self.hazards_alone(object) };
            let new = hazards.into_iter().filter(|found| !is_among(found, &earlier));
            new.map(|found| (object.clone(), found)).collect()
        } else {
            self.introduced(&after, object, stored)
        };

        let honors_annotations = self.settings.honor_ignore_annotations.unwrap_or(false);
        let is_ignored = |(subject, found): &(Object, Found)| honors_annotations && found.is_ignored_by(subject.meta());
        let judged = introduced.into_iter().filter(|hazard| !is_ignored(hazard)).map(|(subject, found)| {
            let denies = self.denies(object, &subject, &found, || is_among(&found, &alone));
            let Found { rule, severity, hazard } = found;
            let finding = Finding::new(rule, severity, hazard.message, hazard.hint);
            (denies, Finding { object: Some(subject.meta().into()), field: hazard.place.field, ..finding })
        });
        for (denies, finding) in judged.collect::<Vec<_>>() {
            if denies { self.response.deny(403, finding) } else { self.response.warn_of(&finding) }
        }
    }

    /// Each hazard that holds after the request and did not before it, with the object that has it.
    fn introduced(&self, after: &Cluster, object: &Object, stored: Option<&Object>) -> Vec<(Object, Found)> {
        let before = LazyCell::new(|| self.fetcher.cluster(object, stored, PodMode::Assumed));
        let mut subjects = self.dependants(after, object);
        // A change of labels can leave a budget that selected the workload with nothing.
        for subject in stored.map(|stored| self.dependants(&before, stored)).unwrap_or_default() {
            subjects.extend(subjects.iter().all(|known| !is_same(known, &subject)).then_some(subject));
        }

        let mut introduced = Vec::new();
        for subject in subjects {
            let is_own = is_same(&subject, object);
            let hazards = if is_own { self.own_hazards(after, object) } else { self.hazards(after, &subject) };
            let earlier = LazyCell::new(|| match stored {
                _ if !is_own => self.hazards(&before, &subject),
                Some(stored) => self.own_hazards(&before, stored),
                None => Vec::new(),
            });
            let new = hazards.into_iter().filter(|found| !is_among(found, &earlier));
            introduced.extend(new.map(|found| (subject.clone(), found)));
        }
        introduced
    }

    /// An apply arrives one object at a time, so a hazard that depends on another may be gone by its end.
    fn denies(&self, object: &Object, subject: &Object, found: &Found, holds_alone: impl Fn() -> bool) -> bool {
        // Operators set `maxUnavailable: 0` on purpose, and what is being deleted must be free to go.
        let only_warns = |meta: &Meta| meta.deleting || !meta.owners.is_empty();
        found.severity >= self.settings.fail_on
            && !only_warns(object.meta())
            && !only_warns(subject.meta())
            && (self.settings.deny_across_objects || (is_same(subject, object) && holds_alone()))
    }

    /// Helm sends a budget before its workload. That it selects nothing yet must not hide what it will do then.
    fn own_hazards(&self, cluster: &Cluster, object: &Object) -> Vec<Found> {
        let mut hazards = self.hazards(cluster, object);
        if !is_alone(cluster) && matches!(&object.0, View::Budget(budget) if !selects_something(cluster, budget)) {
            for found in self.hazards_alone(object) {
                hazards.extend((!is_among(&found, &hazards)).then_some(found));
            }
        }
        hazards
    }

    fn hazards_alone(&self, object: &Object) -> Vec<Found> {
        self.hazards(&Cluster::new([object.clone()].into_iter().collect(), PodMode::Assumed), object)
    }

    fn hazards(&self, cluster: &Cluster, object: &Object) -> Vec<Found> {
        self.scope(cluster, object).map(|scope| scope.hazards(object, &mut Gaps::ignored())).unwrap_or_default()
    }

    pub(super) fn dependants(&self, cluster: &Cluster, object: &Object) -> Vec<Object> {
        self.scope(cluster, object).map(|scope| scope.dependants(object)).unwrap_or_default()
    }

    pub(super) fn scope<'s>(&'s self, cluster: &'s Cluster, object: &Object) -> Option<Scope<'s>> {
        Some(Scope::new(cluster, cluster.namespace(object.namespace())?, self.settings, self.now))
    }
}

fn is_alone(cluster: &Cluster) -> bool {
    cluster.read == 1
}

/// A hazard that has grown from a warning to an error is a new one.
fn is_among(found: &Found, others: &[Found]) -> bool {
    others.iter().any(|other| other.rule == found.rule && other.severity >= found.severity)
}
