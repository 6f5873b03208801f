use crate::control_plane;
use crate::model::Record;
use crate::report::Severity;
use crate::rules::{Check, Rule, Scope, Verdict};
use crate::words::{count, listed, quoted};

pub(in crate::rules) static RULE: Rule = Rule {
    id: "cpms-zone-quorum",
    severity: Severity::Warning,
    checks: "A ControlPlaneMachineSet lists two or more failure domains, but they cover fewer than three zones.",
    why: "With three or five machines, one zone then holds the etcd majority, and losing it stops the cluster.",
    silent: "with no failure domains or only one, which is a single zone by design.",
    bad: concat!(machine_set!(zones: "[{zone: a}, {zone: b}]")),
    good: concat!(machine_set!(zones: "[{zone: a}, {zone: b}, {zone: c}]")),
    check: Check::MachineSet(check),
};

fn check(_: &Scope, set: &Record) -> Verdict {
    let Some(zones) = control_plane::zones(&set.object).filter(|zones| zones.listed >= 2 && zones.names.len() < 3)
    else {
        return Verdict::Clear;
    };
    let names = listed(zones.names.iter().map(|zone| quoted(zone)));
    let message = format!(
        "its failure domains cover {}, {names}, so one zone holds the etcd majority",
        count(zones.names.len(), "zone")
    );
    Verdict::fires(zones.place, message, "list three zones; an active set then replaces a machine to use a new one")
}
