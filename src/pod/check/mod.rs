//! Validation of a pod spec as Kubernetes 1.32 does it, with the options that Kruise passes.
//!
//! The spec is well typed but not defaulted: the rules let pass whatever a default would fill in.

mod container;
mod env;
mod form;
mod probe;
mod resources;
mod rule;
mod scheduling;
mod security;
mod volume;

use self::form::Form;
use self::rule::Rule::{self, All, Each, EvenEmpty, ExactlyOne, Formed, Keys, Needed, OneOf, ReportedAs, Unique, With};
use self::rule::{DNS_LABEL, POSITIVE, QUALIFIED, SUBDOMAIN, Seen, indexed};
use crate::field::{Faults, Field};
use crate::forms::labels::check_labels;
use crate::forms::names::Name;
use crate::forms::scheduling::check_tolerations;
use crate::value::Value;

static SPEC: Rule = Keys(&[
    ("containers", rule::SET),
    ("restartPolicy", OneOf(&["Always", "OnFailure", "Never"])),
    ("dnsPolicy", OneOf(&["ClusterFirst", "ClusterFirstWithHostNet", "Default", "None"])),
    ("dnsConfig", With(check_dns_config)),
    ("nodeSelector", With(check_labels)),
    ("nodeName", SUBDOMAIN),
    ("affinity", scheduling::AFFINITY),
    ("tolerations", With(check_tolerations)),
    ("topologySpreadConstraints", scheduling::TOPOLOGY_SPREAD),
    ("schedulingGates", With(check_scheduling_gates)),
    ("priorityClassName", SUBDOMAIN),
    ("preemptionPolicy", EvenEmpty(&OneOf(&["PreemptLowerPriority", "Never"]))),
    ("runtimeClassName", EvenEmpty(&SUBDOMAIN)),
    ("serviceAccountName", SUBDOMAIN),
    ("securityContext", security::POD),
    ("activeDeadlineSeconds", POSITIVE),
    ("hostname", DNS_LABEL),
    ("subdomain", DNS_LABEL),
    ("hostAliases", Each(&Keys(&[("ip", Needed(&Formed(Form::Ip))), ("hostnames", Each(&SUBDOMAIN))]))),
    ("readinessGates", Each(&Keys(&[("conditionType", Needed(&QUALIFIED))]))),
    ("resourceClaims", All(&[Each(&RESOURCE_CLAIM), Unique("name")])),
    ("overhead", With(resources::check_overhead)),
    ("os", All(&[Keys(&[("name", rule::SET)]), Keys(&[("name", ReportedAs("", &OneOf(&["linux", "windows"])))])])),
]);

static RESOURCE_CLAIM: Rule = All(&[
    Keys(&[
        ("name", Needed(&DNS_LABEL)),
        ("resourceClaimName", EvenEmpty(&SUBDOMAIN)),
        ("resourceClaimTemplateName", EvenEmpty(&SUBDOMAIN)),
    ]),
    ExactlyOne(&["resourceClaimName", "resourceClaimTemplateName"]),
]);

pub(super) fn check_spec(spec: &Value, at: &Field, faults: &mut Faults) {
    let volumes = volume::check_volumes(spec.get("volumes"), &at.key("volumes"), faults);
    container::check_containers(spec, &volumes, at, faults);
    SPEC.check(spec, at, faults);
    security::check_host_access(spec, at, faults);
    security::check_os(spec, at, faults);
    if let (alias @ Value::Text(name), "") = (spec.get("serviceAccount"), spec.get("serviceAccountName").str())
        && !name.is_empty()
    {
        SUBDOMAIN.check(alias, &at.renamed("serviceAccount", "serviceAccountName"), faults);
    }
    if spec.get("dnsPolicy").str() == "None" && spec.at("dnsConfig.nameservers").items().is_empty() {
        let config = at.key("dnsConfig");
        let at = if spec.has("dnsConfig") { config.key("nameservers") } else { config };
        faults.add(
            &at,
            "`dnsPolicy: None` leaves the pod without a name server",
            "list one in `dnsConfig.nameservers`",
        );
    }
}

fn check_scheduling_gates(gates: &Value, at: &Field, faults: &mut Faults) {
    let mut seen = Seen::default();
    for (index, gate) in indexed(gates) {
        Name::Qualified.check(gate.get("name").str(), &at.index(index).unreported("name"), faults);
        seen.check(gate.get("name").str(), &at.index(index), faults);
    }
}

fn check_dns_config(config: &Value, at: &Field, faults: &mut Faults) {
    const SEARCH: Rule = With(|domain, at, faults| {
        Name::DnsSubdomain.check(domain.str().strip_suffix('.').unwrap_or(domain.str()), at, faults);
    });
    for (key, most, rule) in [("nameservers", 3, Each(&Formed(Form::Ip))), ("searches", 32, Each(&SEARCH))] {
        let count = config.get(key).items().len();
        if count > most {
            faults.add(&at.key(key), format!("`{key}` has {count} entries"), format!("list at most {most}"));
        }
        rule.check(config.get(key), &at.key(key), faults);
    }
    let length =
        config.get("searches").items().iter().map(|domain| domain.str().len() + 1).sum::<usize>().saturating_sub(1);
    if length > 2048 {
        faults.add(&at.key("searches"), format!("the search list is {length} characters long"), "use at most 2048");
    }
    for (index, _) in indexed(config.get("options")).filter(|(_, option)| option.get("name").str().is_empty()) {
        faults.add(&at.key("options").index(index), "this option has no name", "set `name`");
    }
}
