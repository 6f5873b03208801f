//! `leeway check`: what the cluster would refuse, and what it would accept but regret.

use jiff::Timestamp;
use serde::Serialize;

use crate::field::{Fault, Place, Step};
use crate::fix;
use crate::model::{Cluster, Kind, Namespace, Object};
use crate::parallel;
use crate::report::{Finding, Gaps, Locator, NotChecked, Severity};
use crate::rules::{Edit, Found, Remedy, Scope};
use crate::settings::Settings;
use crate::validate::{Context, Validator};
use crate::words::{nearest, printable};

/// What a check found.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Check {
    /// Whether no finding is at `failOn` or above.
    pub passed: bool,
    /// In the order of their files and lines.
    pub findings: Vec<Finding>,
    /// The checks that lacked their input.
    pub not_checked: Vec<NotChecked>,
    /// How many objects were read.
    pub objects: usize,
    /// How many files and documents were not Kubernetes objects.
    pub skipped: usize,
    /// How many hazards an annotation silenced.
    pub silenced: usize,
}

/// Validates every spec and runs every rule, taking the objects as part of a cluster.
pub fn check(cluster: &Cluster, settings: &Settings, now: Timestamp) -> Check {
    let sites: Vec<_> =
        cluster.namespaces.iter().map(|namespace| Site::new(cluster, namespace, settings, now)).collect();
    let subjects: Vec<_> =
        sites.iter().flat_map(|site| site.scope.namespace.all_but_pods().map(move |object| (site, object))).collect();
    let parts = parallel::in_runs(&subjects, |run| {
        let mut checker = Checker::new(Vec::new(), Gaps::new(Vec::new()));
        run.iter().for_each(|(site, object)| checker.check(object, site));
        (checker.findings, checker.gaps, checker.silenced)
    });
    let mut checker = Checker::new(cluster.problems().to_vec(), cluster.unread_subjects(is_checked));
    for (findings, gaps, silenced) in parts {
        checker.findings.extend(findings);
        checker.gaps.extend(gaps);
        checker.silenced += silenced;
    }
    for site in &sites {
        checker.check_replaced(site);
    }

    let Checker { mut findings, gaps, silenced, .. } = checker;
    let mut not_checked = gaps.into_list();
    // See `File::cluster`.
    for finding in &mut findings {
        finding.location.take_if(|at| at.file.is_empty());
        finding.fix.take_if(|fix| fix.file.is_empty());
    }
    findings.sort_by_cached_key(|finding| finding.location.as_ref().map(|at| (at.file.clone(), at.line, at.column)));
    not_checked.sort_by_key(|gap| (gap.rule, gap.reason));
    let passed = findings.iter().all(|finding| finding.severity < settings.fail_on);
    Check { passed, findings, not_checked, objects: cluster.read, skipped: cluster.skipped, silenced }
}

fn is_checked(kind: Kind) -> bool {
    Kind::SPECS.contains(&kind) || kind.is_workload()
}

/// What the checks of one namespace share.
struct Site<'a> {
    scope: Scope<'a>,
    validator: Validator<'a>,
}

impl<'a> Site<'a> {
    fn new(cluster: &'a Cluster, namespace: &'a Namespace, settings: &'a Settings, now: Timestamp) -> Self {
        let validator = Validator::new(namespace, Context::Files, settings.gates);
        Self { scope: Scope::new(cluster, namespace, settings, now), validator }
    }
}

struct Checker {
    findings: Vec<Finding>,
    gaps: Gaps,
    silenced: usize,
    locator: Locator,
}

impl Checker {
    fn new(findings: Vec<Finding>, gaps: Gaps) -> Self {
        Self { findings, gaps, silenced: 0, locator: Locator::default() }
    }

    fn check(&mut self, object: &Object, Site { scope, validator }: &Site) {
        if object.kind() == Kind::Custom && object.meta().id.group() == "template.openshift.io" {
            self.gaps.add("template-objects", "an OpenShift Template needs `oc process` first", object.meta());
        }
        if !is_checked(object.kind()) {
            return;
        }
        let live = scope.cluster.replaced_by(object).filter(|earlier| object.changes(earlier));
        let faults = validator.validate(object, live, &mut self.gaps);
        // What a refused spec would do is moot, unless only its API version has gone.
        let is_sound = faults.iter().all(|fault| fault.rule == "removed-api");
        self.add_faults(faults, object, scope);
        for found in if is_sound { scope.hazards(object, &mut self.gaps) } else { Vec::new() } {
            self.add_hazard(found, object, scope);
        }
    }

    /// Validates the definitions that later ones have replaced.
    fn check_replaced(&mut self, Site { scope, validator }: &Site) {
        let (all, name) = (&scope.cluster.replaced, scope.namespace.name.as_str());
        let first = all.partition_point(|(earlier, _)| earlier.namespace() < name);
        let replaced = all.iter().skip(first).take_while(|(earlier, _)| earlier.namespace() == name);
        for (earlier, later) in replaced.filter(|(earlier, later)| !later.changes(earlier)) {
            let faults = validator.validate(earlier, None, &mut Gaps::ignored());
            self.findings.extend(earlier.meta().findings(faults, &mut self.locator));
            self.add_duplicate(earlier, later);
        }
    }

    fn add(&mut self, mut finding: Finding, place: &Place, object: &Object) -> &mut Finding {
        let meta = object.meta();
        finding.location = meta.origin.as_ref().map(|origin| self.locator.locate(origin, &place.steps));
        self.findings.push_mut(Finding { object: Some(meta.into()), field: place.field.clone(), ..finding })
    }

    fn add_faults(&mut self, faults: Vec<Fault>, object: &Object, scope: &Scope) {
        let remedies: Vec<_> = faults.iter().map(|fault| remedy(fault, object)).collect();
        for (mut finding, remedy) in object.meta().findings(faults, &mut self.locator).into_iter().zip(remedies) {
            fix::offer(&mut finding, remedy.as_slice(), object, scope, &mut self.locator);
            self.findings.push(finding);
        }
    }

    fn add_hazard(&mut self, found: Found, object: &Object, scope: &Scope) {
        if scope.settings.honor_ignore_annotations.unwrap_or(true) && found.is_ignored_by(object.meta()) {
            self.silenced += 1;
            return;
        }
        let hint = found.hint(object.meta());
        let mut finding = Finding::new(found.rule, found.severity, found.hazard.message, hint);
        fix::offer(&mut finding, &found.hazard.remedies, object, scope, &mut self.locator);
        self.add(finding, &found.hazard.place, object);
    }

    fn add_duplicate(&mut self, earlier: &Object, later: &Object) {
        let name = Place::dotted("metadata.name");
        let first = earlier.meta().origin.as_ref().map(|origin| self.locator.locate(origin, &name.steps));
        let first = first.map_or_else(|| "earlier".to_owned(), |at| format!("at {}:{}", printable(&at.file), at.line));
        let message =
            format!("it is also defined {first}; this definition is the one that other objects are checked against");
        self.add(
            Finding::new(
                "defined-twice",
                Severity::Note,
                message,
                "check each overlay by itself, once it is built".to_owned(),
            ),
            &name,
            later,
        );
    }
}

/// Further off, a key may mean something else: `maxAvailable` is as near to one limit as to the other.
fn is_slip_for(key: &str, at: &Place) -> bool {
    matches!(at.steps.last(), Some(Step::Key(written)) if nearest(written, [key]).is_some_and(|(_, edits)| edits <= 1))
}

fn remedy(fault: &Fault, object: &Object) -> Option<Remedy> {
    let at = fault.place.clone();
    let (title, edit) = match (fault.rule, fault.meant, &object.0) {
        ("unknown-field", Some(key), _) if is_slip_for(key, &at) => {
            (format!("write `{key}`"), Edit::Replace { at, key: key.into(), value: Default::default() })
        }
        // The meaning of an empty selector changed with the version.
        ("removed-api", _, crate::model::View::Budget(budget))
            if budget.selector.as_ref().is_some_and(|selector| !selector.is_empty()) =>
        {
            ("use `policy/v1`".to_owned(), Edit::Set { at, value: "policy/v1".into() })
        }
        _ => return None,
    };
    Some(Remedy::new(title, object.meta(), [edit]))
}
