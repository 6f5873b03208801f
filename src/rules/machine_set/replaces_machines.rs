use crate::control_plane::{self, Outdated};
use crate::field::Place;
use crate::model::Record;
use crate::report::Severity;
use crate::rules::{Check, Rule, Scope, Verdict};
use crate::words::{listed, quoted};

pub(in crate::rules) static RULE: Rule = Rule {
    id: "cpms-replaces-machines",
    severity: Severity::Warning,
    checks: "A Machine's provider spec differs from the template with that index's failure domain filled in, \
        rebalancing included. It needs Machines with a status. For an inactive set it is a note.",
    why: "With `RollingUpdate` the operator starts to replace control plane machines at once. An inactive set \
        does so when it is activated, which cannot be undone.",
    silent: "with `OnDelete`; for differences only in the order of keys or of failure domains, or in the boot \
        image.",
    bad: concat!(
        machine_set!(zones: "[{zone: a}]", "state: Active"),
        machine!("shop-master-0", "n2-standard-4"),
        machine!("shop-master-1", "n2-standard-8"),
        machine!("shop-master-2", "n2-standard-8")
    ),
    good: concat!(
        machine_set!(zones: "[{zone: a}]", "state: Active"),
        machine!("shop-master-0", "n2-standard-8"),
        machine!("shop-master-1", "n2-standard-8"),
        machine!("shop-master-2", "n2-standard-8")
    ),
    check: Check::MachineSet(check),
};

fn check(scope: &Scope, set: &Record) -> Verdict {
    if control_plane::is_on_delete(&set.object) {
        return Verdict::Clear;
    } else if scope.namespace.machines.is_empty() {
        return Verdict::NotChecked("no Machines are in the input");
    }
    let outdated = control_plane::outdated(&set.object, &scope.namespace.machine_objects());
    if outdated.is_empty() {
        return Verdict::Clear;
    }
    let describe = |Outdated { index, machine, fields }: &Outdated| {
        format!("{index} ({}: {})", quoted(machine), listed(fields.iter().map(|field| quoted(field))))
    };
    let is_active = control_plane::is_active(&set.object);
    let when = if is_active {
        "the operator replaces"
    } else {
        "once it is active, which cannot be undone, the operator replaces"
    };
    let message = format!(
        "{when} the machines that differ from the template, in the order {}",
        listed(outdated.iter().map(describe))
    );
    let hint = "make the template match, or use `OnDelete` to choose the moment";
    Verdict::fires(Place::dotted("spec.template"), message, hint).lowered_if(!is_active, Severity::Note)
}
