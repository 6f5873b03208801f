//! The failure domains: each entry, the list as a whole, and how it fits the Machines that exist.

use super::{fits, limits};
use crate::control_plane::domain::{Domain, decoded_spec, position, sites};
use crate::control_plane::provider::Platform;
use crate::control_plane::schema::{FAILURE_DOMAINS, PLATFORMS};
use crate::control_plane::set::{AT_DOMAINS, AT_PROVIDER, failure_domains, provider_spec, template};
use crate::field::{Faults, Field};
use crate::forms::names::is_label_word;
use crate::value::Value;
use crate::words::{choices, listed, quoted};

/// Checks what the CRD asks of the domains, and tells whether they are sound.
pub(super) fn check_schema(domains: &Value, faults: &mut Faults) -> bool {
    let before = faults.0.len();
    if domains.get("platform").as_str().is_some_and(|platform| PLATFORMS.contains(&platform)) {
        let members = Platform::ALL.map(Platform::names).map(|names| (names.platform, names.list));
        limits::union(domains, "platform", &members, &AT_DOMAINS, faults);
    }
    for platform in Platform::ALL {
        let key = platform.names().list;
        let (list, at) = (domains.get(key), AT_DOMAINS.key(key));
        let check: fn(&Value, &Field, &mut Faults) = match platform {
            Platform::Aws => check_aws,
            Platform::Azure => check_azure,
            Platform::Nutanix => check_nutanix,
            Platform::OpenStack => check_openstack,
            Platform::Gcp | Platform::VSphere => |_, _, _| {},
        };
        limits::each(list, &at, faults, check);
        if matches!(platform, Platform::Nutanix | Platform::VSphere) {
            limits::unique(list, "name", &at, faults);
        }
    }
    faults.0.len() == before && fits(&FAILURE_DOMAINS, domains)
}

fn check_not_empty(entry: &Value, keys: [&str; 2], at: &Field, faults: &mut Faults) {
    if !keys.iter().any(|key| entry.has(key)) {
        faults.add(at, "this failure domain is empty", format!("add {}", choices(keys)));
    }
}

fn check_aws(entry: &Value, at: &Field, faults: &mut Faults) {
    const REFERENCES: [(&str, &str); 3] = [("ID", "id"), ("ARN", "arn"), ("Filters", "filters")];
    check_not_empty(entry, ["placement", "subnet"], at, faults);
    let subnet = entry.get("subnet");
    if REFERENCES.iter().any(|(name, _)| *name == subnet.get("type").str()) {
        limits::union(subnet, "type", &REFERENCES, &at.key("subnet"), faults);
    }
}

fn check_azure(entry: &Value, at: &Field, faults: &mut Faults) {
    let is_valid = |subnet: &str| match subnet.strip_suffix('_') {
        Some(start) => is_label_word(start.trim_end_matches(['-', '_', '.'])),
        None => is_label_word(subnet),
    };
    if let Some(subnet) = limits::text(entry, "subnet", 1..=80, at, faults).filter(|subnet| !is_valid(subnet)) {
        let hint = "use letters, digits and `-_.`, starting with a letter or digit and ending with one or `_`";
        faults.add(&at.key("subnet"), format!("{} is not a valid subnet name", quoted(subnet)), hint);
    }
}

fn check_nutanix(entry: &Value, at: &Field, faults: &mut Faults) {
    // The CRD's pattern is not anchored, so one good character anywhere satisfies it.
    let is_valid = |name: &str| name.contains(|c: char| c.is_ascii_lowercase() || c.is_ascii_digit());
    if let Some(name) = limits::text(entry, "name", 1..=64, at, faults).filter(|name| !is_valid(name)) {
        let hint = "use lower-case letters, digits and inner `-`";
        faults.add(&at.key("name"), format!("{} is not a valid failure domain name", quoted(name)), hint);
    }
}

fn check_openstack(entry: &Value, at: &Field, faults: &mut Faults) {
    const ZONE: &str = "availabilityZone";
    check_not_empty(entry, [ZONE, "rootVolume"], at, faults);
    let (volume, at_volume) = (entry.get("rootVolume"), at.key("rootVolume"));
    for (object, at, banned) in [(entry, at, ": "), (volume, &at_volume, " ")] {
        let zone = limits::text(object, ZONE, 1..=63, at, faults).unwrap_or_default();
        if let Some(found) = zone.chars().find(|c| banned.contains(*c)) {
            faults.add(&at.key(ZONE), format!("the zone {} contains `{found}`", quoted(zone)), "remove that character");
        }
    }
    limits::text(volume, "volumeType", 1..=255, &at_volume, faults);
    if entry.has(ZONE) && volume.as_map().is_some() && !volume.has(ZONE) {
        let message = "the machine has a zone, but its root volume has none";
        faults.add(&at.unreported("rootVolume"), message, "add `rootVolume.availabilityZone`");
    }
}

/// Checks that the operator can make domains of what the CRD let through, and tells whether it can.
pub(super) fn check_usable(set: &Value, is_new: bool, faults: &mut Faults) -> bool {
    let domains = failure_domains(set);
    let (name, platform) = (domains.get("platform").str(), Platform::of_domains(domains));
    let (message, hint) = match platform {
        None if !name.is_empty() => (format!("{} has no failure domains", quoted(name)), "remove `failureDomains`"),
        // An empty list passes on the other platforms.
        Some(platform @ (Platform::Nutanix | Platform::OpenStack | Platform::VSphere))
            if domains.get(platform.names().list).items().is_empty() =>
        {
            (format!("`{}` is empty", platform.names().list), "list a failure domain, or remove `failureDomains`")
        }
        _ => return true,
    };
    // The webhook meets this while it builds a Machine, so it blames the provider spec.
    faults.add(&AT_DOMAINS, &message, hint).place.field = AT_PROVIDER.place().field;
    if is_new {
        faults.add(&AT_DOMAINS, format!("the machines cannot be matched with failure domains: {message}"), hint);
    }
    false
}

/// A new set must describe the control plane as it is.
pub(super) fn check_fit(set: &Value, masters: &[&Value], faults: &mut Faults) {
    let (spec, sites) = (decoded_spec(template(set)), sites(set));
    let platform = Platform::of_domains(failure_domains(set));
    let at_platform = AT_DOMAINS.key("platform");
    if let Some(platform) = platform.filter(|_| !sites.is_empty() && platform != Platform::of_spec(&spec)) {
        let (names, kind) = (platform.names(), quoted(spec.get("kind").str()));
        let message =
            format!("the failure domains are for `{}`, but the provider spec is of kind {kind}", names.platform);
        faults.add(&at_platform, message, format!("list the domains of that platform, or use `{}`", names.kind));
        return;
    }
    if let Some(machine) = masters.iter().find(|machine| provider_spec(machine).is_null()) {
        let message = format!("machine {} has no provider spec", quoted(machine.at("metadata.name").str()));
        faults.add(if platform.is_some() { &at_platform } else { &AT_PROVIDER }, message, "repair or delete it");
        return;
    }
    let in_use: Vec<Domain> = masters.iter().map(|machine| Domain::of(&decoded_spec(machine))).collect();
    let machines_outside = |is_inside: &dyn Fn(&Domain) -> bool| {
        let outside = masters.iter().zip(&in_use).filter(|(_, domain)| !is_inside(domain));
        let describe = |(machine, domain): (&&Value, &Domain)| {
            format!("{} in {}", quoted(machine.at("metadata.name").str()), quoted(&domain.description()))
        };
        Some(listed(outside.map(describe))).filter(|names| !names.is_empty())
    };
    match platform {
        None => {
            let own = Domain::of(&spec);
            if let Some(names) = machines_outside(&|domain| *domain == own) {
                let message =
                    format!("the template's failure domain {} leaves out {names}", quoted(&own.description()));
                faults.add(&AT_PROVIDER, message, "list the domains of the machines under `failureDomains`");
            }
        }
        // Only the Infrastructure object tells which domain a vSphere Machine is in.
        Some(Platform::VSphere) => {}
        Some(_) => {
            if let Some(names) = machines_outside(&|domain| position(&sites, domain).is_some()) {
                faults.add(
                    &AT_DOMAINS,
                    format!("the failure domains leave out {names}"),
                    "list the domain of each machine",
                );
            }
            let unused = sites.iter().find(|site| !in_use.contains(&site.domain));
            let doubled = || in_use.iter().find(|domain| in_use.iter().filter(|other| other == domain).count() > 1);
            if let Some(unused) = unused
                && let Some(doubled) = doubled()
            {
                let [unused, doubled] = [&unused.domain, doubled].map(|domain| quoted(&domain.description()));
                let hint = "list only the domains in use, and add the others once the set exists";
                faults.add(&AT_DOMAINS, format!("{unused} has no machine, while {doubled} has several"), hint);
            }
        }
    }
}
