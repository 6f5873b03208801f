//! Failure domains: read from a set's list or from a provider spec, and written into one.

use super::provider::{Platform, decoded, without_zeros};
use super::set::{AT_DOMAINS, failure_domains, provider_spec, template};
use crate::field::Place;
use crate::value::{Text, Value};

/// Where a Machine runs. Domains sort as the operator sorts them.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Domain {
    /// Every part under its name, closed by `}` as in the text by which the operator sorts: `a1` comes before `a`.
    order: String,
    pub platform: Option<Platform>,
    /// The parts that are set, the zone first.
    parts: Vec<Text>,
}

/// A listed domain, and the provider spec that a Machine in it should have.
pub(super) struct Site {
    pub domain: Domain,
    pub spec: Value,
}

/// The zones that a set's failure domains cover.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Zones {
    /// The number of distinct failure domains.
    pub listed: usize,
    /// The distinct zones. A domain that names none counts as a zone of its own.
    pub names: Vec<Text>,
    /// The list of domains.
    pub place: Place,
}

/// The parts of a domain: the path of each in a listed entry, and in a provider spec.
fn parts(platform: Option<Platform>) -> &'static [(&'static str, &'static str)] {
    match platform {
        Some(Platform::Aws) => &[("placement.availabilityZone", "placement.availabilityZone"), ("subnet", "subnet")],
        Some(Platform::Azure) => &[("zone", "zone"), ("subnet", "subnet")],
        Some(Platform::Gcp) => &[("zone", "zone")],
        Some(Platform::OpenStack) => &[
            ("availabilityZone", "availabilityZone"),
            ("rootVolume.availabilityZone", "rootVolume.availabilityZone"),
            ("rootVolume.volumeType", "rootVolume.volumeType"),
        ],
        // A vSphere spec has no such field: only the Infrastructure object tells which domain a workspace is in.
        Some(Platform::Nutanix | Platform::VSphere) => &[("name", "failureDomain.name")],
        None => &[],
    }
}

/// A part as it is compared, if it is set: a name, or an AWS subnet by the first reference that it has.
fn part(value: &Value) -> Option<Value> {
    match value {
        Value::Text(text) => (!text.is_empty()).then(|| value.clone()),
        _ => {
            let key = ["id", "filters", "arn"].into_iter().find(|key| value.has(key))?;
            Some([(key, without_zeros(value.get(key)))].into_iter().collect())
        }
    }
}

impl Domain {
    /// The domain that a decoded provider spec names.
    pub fn of(spec: &Value) -> Self {
        Self::on(Platform::of_spec(spec), spec)
    }

    fn on(platform: Option<Platform>, spec: &Value) -> Self {
        let (mut named, mut texts) = (Vec::new(), Vec::new());
        for (_, path) in parts(platform) {
            let Some(part) = part(spec.at(path)) else { continue };
            let text: Text = part.as_str().map_or_else(|| part.to_string().into(), Text::from);
            named.push(format!("{path}:{text}"));
            texts.push(text);
        }
        Self { order: named.join(", ") + "}", platform, parts: texts }
    }

    /// The zone, or failing that whatever else tells this domain apart.
    pub fn zone(&self) -> Text {
        self.parts.first().cloned().unwrap_or_default()
    }

    /// Every part, for a message.
    pub fn description(&self) -> String {
        self.parts.join(", ")
    }
}

/// The decoded provider spec of a Machine, or of the template.
pub(super) fn decoded_spec(machine: &Value) -> Value {
    let spec = provider_spec(machine);
    decoded(spec, Platform::of_spec(spec))
}

/// The distinct domains that a set lists, in order, with their gaps filled from the template.
pub(super) fn sites(set: &Value) -> Vec<Site> {
    let Some(platform) = Platform::of_domains(failure_domains(set)) else { return Vec::new() };
    let base = decoded_spec(template(set));
    let site = |entry: &Value| {
        let mut spec = base.clone();
        for (from, to) in parts(Some(platform)) {
            if let Some(part) = part(entry.at(from)) {
                *spec.entry_at(to) = part;
            }
        }
        let domain = Domain::on(Some(platform), &spec);
        // An OpenStack domain can move a root volume, but not give a Machine one.
        if !provider_spec(template(set)).has("rootVolume") {
            spec.remove("rootVolume");
        }
        Site { domain, spec: decoded(&spec, Platform::of_spec(&spec)) }
    };
    let mut sites: Vec<Site> = failure_domains(set).get(platform.names().list).items().iter().map(site).collect();
    sites.sort_unstable_by(|a, b| a.domain.cmp(&b.domain));
    sites.dedup_by(|a, b| a.domain == b.domain);
    sites
}

/// Where `domain` stands among the [`sites`].
pub(super) fn position(sites: &[Site], domain: &Domain) -> Option<usize> {
    sites.binary_search_by(|site| site.domain.cmp(domain)).ok()
}

/// The zones of a set, if it lists any failure domain.
pub(crate) fn zones(set: &Value) -> Option<Zones> {
    let list = Platform::of_domains(failure_domains(set))?.names().list;
    let sites = sites(set);
    let mut names: Vec<Text> = sites.iter().map(|site| site.domain.zone()).collect();
    names.sort_unstable();
    names.dedup();
    (!sites.is_empty()).then(|| Zones { listed: sites.len(), names, place: AT_DOMAINS.key(list).place() })
}
